// Instructions were the limit, so the tensor cores take the weights as they leave the table. A warp
// works on tiles of one pack from each of 16 rows, and keeps its part of the vector in registers.
#include <cuda_pipeline.h>

#include <algorithm>

#include "casebook/gpu/warp_sum.cuh"
#include "table.cuh"
#include "vector_part.cuh"

namespace casebook::codebook_gemv {
namespace {

constexpr int block_threads = codebook_entries;
constexpr int block_warps = block_threads / warp_size;
constexpr int resident_blocks = 3;
constexpr int tile_rows = 16;
constexpr int most_block_rows = 128;
// So many pieces cover a pack, wherever it starts.
constexpr int pack_pieces = 7;

// A pack starts at an even address, and no wider load is sure to be aligned.
struct Pack {
  unsigned short index_pairs[pack_runs][run_groups];
  unsigned short word_halves[pack_runs][2];
  __half scale;
};
static_assert(sizeof(Pack) == pack_bytes);

// A warp's tiles follow one another down the block's rows, and then go on to the next pack.
struct Tile {
  int pack;
  int top;

  [[nodiscard]] __device__ Tile next(int rows) const {
    return top + tile_rows < rows ? Tile{pack, top + tile_rows} : Tile{pack + 1, 0};
  }
};

// A block's rows. The first starts `skew` bytes into the piece at `start`.
struct Band {
  const u8* start;
  u32 skew;
  u32 pitch;
  int rows;

  [[nodiscard]] __device__ u32 offset(int row, int pack) const {
    return skew + row * pitch + pack * pack_bytes;
  }
};

// Room for one tile in shared memory. While it waits for one, the vector may pass through it.
union Stage {
  uint4 pieces[tile_rows][pack_pieces];
  VectorPart::Exchange exchange;

  // Eight lanes take a row. The band's last row stands in for those below it.
  __device__ void start_loading(const Band& band, Tile tile) {
    if (const unsigned piece = lane_in_warp() % 8; piece < pack_pieces) {
      CASEBOOK_UNROLL
      for (int first = 0; first < tile_rows; first += warp_size / 8) {
        const int row = first + static_cast<int>(lane_in_warp() / 8);
        const u32 offset = band.offset(min(tile.top + row, band.rows - 1), tile.pack);
        __pipeline_memcpy_async(&pieces[row][piece],
                                band.start + (offset / piece_bytes + piece) * piece_bytes,
                                piece_bytes);
      }
    }
    __pipeline_commit();
  }

  // Rows that are eight apart start equally far into their pieces.
  [[nodiscard]] __device__ const Pack& pack(const Band& band, Tile tile, int row) const {
    const u32 skew = band.offset(row % 8, tile.pack) % piece_bytes;
    return *reinterpret_cast<const Pack*>(reinterpret_cast<const u8*>(pieces[row]) + skew);
  }
};

__device__ u32 word_of(const Pack& pack, int run) {
  return pack.word_halves[run][0] | u32{pack.word_halves[run][1]} << 16;
}

// [product]
// The products of the two packs that a team takes, in all of its lanes.
__device__ float2 pack_products(const Table& table, const VectorPart& part, const Pack& upper,
                                const Pack& lower) {
  float2 products{};
  CASEBOOK_UNROLL
  for (int turn = 0; turn < lane_runs; ++turn) {
    const int run = own_run(turn);
    Sums sums{};
    CASEBOOK_UNROLL
    for (int group = 0; group < run_groups; ++group) {
      const auto decoded = [&](const Pack& pack) {
        const u32 seven_signs = word_of(pack, run) >> 7 * group & 0x7f;
        return decode_group(table, pack.index_pairs[run][group], seven_signs);
      };
      const Group a = decoded(upper);
      const Group b = decoded(lower);
      const Right* right = part.factors[turn][group];
      multiply_add(sums, {a.pairs[0], b.pairs[0], a.pairs[1], b.pairs[1]}, right[0]);
      multiply_add(sums, {a.pairs[2], b.pairs[2], a.pairs[3], b.pairs[3]}, right[1]);
    }
    const auto scaled = [&](const Pack& pack, const float* two) {
      const auto step = static_cast<float>(word_of(pack, run) >> 28);
      return (two[0] + two[1]) * (step + 0.5F) * (0.25F / magnitude_unit) * part.units[turn];
    };
    products.x += scaled(upper, sums.at[0]);
    products.y += scaled(lower, sums.at[1]);
  }
  return {warp_sum<team_lanes>(products.x) * __half2float(upper.scale),
          warp_sum<team_lanes>(products.y) * __half2float(lower.scale)};
}
// [/product]

__global__ void __launch_bounds__(block_threads, resident_blocks)
    multiply_in_tiles(Arguments arguments, int block_rows, unsigned matrix_blocks) {
  __shared__ Table table;
  __shared__ Stage stages[block_warps][2];
  __shared__ float sums[block_warps][most_block_rows];

  const size_t matrix = blockIdx.x / matrix_blocks;
  const int first_row = blockIdx.x % matrix_blocks * block_rows;
  const size_t first_output = matrix * arguments.rows + first_row;
  const auto packs = static_cast<int>(ceil_div(arguments.columns, pack_weights));
  const u32 pitch = packs * pack_bytes;
  const u32 skew = first_output * pitch % piece_bytes;
  const Band band{arguments.weights + (first_output * pitch - skew), skew, pitch,
                  min(block_rows, arguments.rows - first_row)};

  // Each warp takes an eighth of the tiles. The shuffle shows the compiler that its lanes agree.
  const int warp = __shfl_sync(whole_warp, static_cast<int>(threadIdx.x / warp_size), 0);
  const auto down = static_cast<int>(ceil_div(band.rows, tile_rows));
  const int begin = packs * down * warp / block_warps;
  const int count = packs * down * (warp + 1) / block_warps - begin;
  Tile tile{begin / down, begin % down * tile_rows};
  if (count > 0) {
    stages[warp][0].start_loading(band, tile);
  }
  for (unsigned row = lane_in_warp(); row < most_block_rows; row += warp_size) {
    sums[warp][row] = 0;
  }
  table.fill(*arguments.codebook);
  __syncthreads();

  VectorPart part;
#pragma unroll 1
  for (int done = 0; done < count; ++done, tile = tile.next(band.rows)) {
    const Stage& stage = stages[warp][done % 2];
    Stage& spare = stages[warp][1 - done % 2];
    if (done == 0 || tile.top == 0) {
      part.load(arguments.vectors + matrix * arguments.columns, tile.pack * pack_weights,
                arguments.columns, spare.exchange);
    }
    __pipeline_wait_prior(0);
    __syncwarp();
    if (done + 1 < count) {
      spare.start_loading(band, tile.next(band.rows));
    }
    const float2 products = pack_products(table, part, stage.pack(band, tile, team()),
                                          stage.pack(band, tile, team() + 8));
    if (const int half = place_in_team(); half < 2) {
      sums[warp][tile.top + 8 * half + team()] += half == 0 ? products.x : products.y;
    }
  }
  __syncthreads();

  if (static_cast<int>(threadIdx.x) < band.rows) {
    float total = 0;
    for (const auto& of_warp : sums) {
      total += of_warp[threadIdx.x];
    }
    arguments.products[first_output + threadIdx.x] = total;
  }
}

}  // namespace

void launch_optimized(const Arguments& arguments, cudaStream_t stream) {
  // As many rows per block as lets all the blocks run at once, while their offsets fit 32 bits.
  const size_t blocks =
      std::max(1, arguments.multiprocessors * resident_blocks / arguments.matrices);
  const auto block_rows = static_cast<int>(
      std::min({ceil_div(arguments.rows, blocks * tile_rows) * tile_rows, size_t{most_block_rows},
                (size_t{1} << 31) / row_bytes(arguments.columns)}));
  const unsigned matrix_blocks = blocks_for(arguments.rows, block_rows);
  multiply_in_tiles<<<matrix_blocks * arguments.matrices, block_threads, 0, stream>>>(
      arguments, block_rows, matrix_blocks);
  check_launch("multiply_in_tiles");
}

}  // namespace casebook::codebook_gemv
