// Shared memory that Hopper's copy engine fills with a tile's samples, while the threads work on.
// It needs compute capability 9.0.
#pragma once

#include "overlap_save.hpp"

namespace casebook::fir_grid {

// The engine moves whole 16-byte pieces, and a sample is half of one. So a tile that starts in the
// middle of a piece comes with one more sample on either side.
class alignas(128) Inbox {
 public:
  static constexpr int margin = 1;

  // One thread calls this, and a barrier must follow before any other uses the inbox.
  __device__ void open() {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(&arrival_))
                 : "memory");
    // The engine must see the barrier too.
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  // One thread calls this, once all have read the last delivery. Null makes an empty delivery.
  __device__ void request(const Complex* tile) {
    const u32 bytes = tile == nullptr ? 0 : (fft_points + 2 * lead_of(tile)) * sizeof(Complex);
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&arrival_)),
        "r"(bytes)
        : "memory");
    if (tile != nullptr) {
      asm volatile(
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
          :
          : "r"(shared_address(samples_)), "l"(__cvta_generic_to_global(tile - lead_of(tile))),
            "r"(bytes), "r"(shared_address(&arrival_))
          : "memory");
    }
  }

  // Deliveries are numbered from 0.
  __device__ void await(unsigned delivery) const {
    while (!has_arrived(delivery)) {
    }
  }

  [[nodiscard]] __device__ const Complex* copy_of(const Complex* tile) const {
    return samples_ + lead_of(tile);
  }

 private:
  // The barrier tells only odd deliveries from even ones.
  [[nodiscard]] __device__ bool has_arrived(unsigned delivery) const {
    u32 arrived = 0;
    asm volatile(
        "{ .reg .pred done; mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;"
        " selp.u32 %0, 1, 0, done; }"
        : "=r"(arrived)
        : "r"(shared_address(&arrival_)), "r"(delivery % 2)
        : "memory");
    return arrived != 0;
  }

  static __device__ u32 shared_address(const void* pointer) {
    return static_cast<u32>(__cvta_generic_to_shared(pointer));
  }
  static __device__ u32 lead_of(const Complex* tile) {
    return is_aligned(tile, sizeof(Pair)) ? 0 : margin;
  }

  Complex samples_[fft_points + 2 * margin];
  u64 arrival_;
};

}  // namespace casebook::fir_grid
