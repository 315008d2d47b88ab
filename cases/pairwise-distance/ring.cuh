// Brings the chunks of B into shared memory, ahead of the warps that multiply them.
#pragma once

#include "hopper.cuh"
#include "tile_walk.hpp"

namespace casebook::pairwise_distance {

struct RingBarriers {
  Barrier filled[ring_stages];
  Barrier emptied[ring_stages];
};

// A thread's place in the ring. One thread fills the stages, and whole warps take them.
class Ring {
 public:
  // The whole block makes it.
  __device__ Ring(RingStage* stages, RingBarriers& barriers, unsigned taking_warps)
      : stages_(stages), barriers_(&barriers) {
    if (threadIdx.x < ring_stages) {
      barriers.filled[threadIdx.x].start(2);
      barriers.emptied[threadIdx.x].start(taking_warps);
    }
    __syncthreads();
  }

  __device__ void fill(const Chunk& chunk, const RowFacts* facts) {
    if (steps_ >= ring_stages) {
      barriers_->emptied[index()].wait(round() - 1);
    }
    RingStage& stage = stages_[index()];
    barriers_->filled[index()].arrive_with_copy(&stage.chunk, &chunk, sizeof stage.chunk);
    barriers_->filled[index()].arrive_with_copy(stage.facts, facts, sizeof stage.facts);
    ++steps_;
  }

  // Gives up the stage that the warp holds, and waits for the next.
  __device__ void take_next() {
    __syncwarp();
    if (steps_ > 0 && lane_in_warp() == 0) {
      barriers_->emptied[(steps_ - 1) % ring_stages].arrive();
    }
    barriers_->filled[index()].wait(round());
    ++steps_;
    __syncwarp();
  }

  [[nodiscard]] __device__ const RingStage& held() const {
    return stages_[(steps_ - 1) % ring_stages];
  }

 private:
  [[nodiscard]] __device__ unsigned index() const { return steps_ % ring_stages; }
  [[nodiscard]] __device__ unsigned round() const { return steps_ / ring_stages; }

  RingStage* stages_;
  RingBarriers* barriers_;
  unsigned steps_ = 0;
};

}  // namespace casebook::pairwise_distance
