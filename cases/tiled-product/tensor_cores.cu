// The same tiles and slabs as in register-tiles, but the tensor cores multiply. A warp computes 64
// by 32 results, as 4 by 4 products of fragments.
#include "fragments.cuh"
#include "slabs.cuh"

namespace casebook::tiled_product {
namespace {

constexpr unsigned slab_depth = 16;
constexpr unsigned resident_blocks = 2;

// [kernel]
template <Precision Wanted, bool Quads>
__global__ void __launch_bounds__(tile_threads, resident_blocks)
    product_by_warps(Arguments arguments) {
  const Corner tile = own_tile(arguments);
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned top = warp / 4 * 64;
  const unsigned left = warp % 4 * 32;
  const unsigned group = lane_in_warp() / 4;
  const unsigned pair = lane_in_warp() % 4 * 2;

  float sums[4][4][4]{};
  for_each_slab<slab_depth, Quads>(arguments, tile, [&](const Slab<slab_depth>& slab) {
    CASEBOOK_UNROLL
    for (unsigned start = 0; start < slab_depth; start += 8) {
      const unsigned k = start + pair;
      CASEBOOK_UNROLL
      for (unsigned i = 0; i < 4; ++i) {
        const unsigned row = top + 16 * i + group;
        const Fragment<4> a{slab.a[k][row], slab.a[k][row + 8], slab.a[k + 1][row],
                            slab.a[k + 1][row + 8]};
        CASEBOOK_UNROLL
        for (unsigned j = 0; j < 4; ++j) {
          const unsigned column = left + 8 * j + group;
          const Fragment<2> b{slab.b[k][column], slab.b[k + 1][column]};
          add_product<Wanted>(sums[i][j], a, b);
        }
      }
    }
  });

  CASEBOOK_UNROLL
  for (unsigned i = 0; i < 4; ++i) {
    for (unsigned j = 0; j < 4; ++j) {
      const unsigned row = tile.top + top + 16 * i + group;
      const unsigned column = tile.left + left + 8 * j + pair;
      store_results<Quads>(arguments, row, column, {sums[i][j][0], sums[i][j][1]});
      store_results<Quads>(arguments, row + 8, column, {sums[i][j][2], sums[i][j][3]});
    }
  }
}
// [/kernel]

template <Precision Wanted>
void launch_in(const Arguments& arguments, cudaStream_t stream) {
  const auto kernel =
      has_quads(arguments) ? product_by_warps<Wanted, true> : product_by_warps<Wanted, false>;
  kernel<<<tiles_for(arguments), tile_threads, 0, stream>>>(arguments);
  check_launch("product_by_warps");
}

}  // namespace

bool has_tf32_products() {
  return loaded_code(product_by_warps<Precision::tf32, true>).ptxVersion >= 80;
}

void launch_tensor_cores(const Arguments& arguments, cudaStream_t stream) {
  if (!has_tf32_products()) {
    launch_register_tiles(arguments, stream);
  } else if (arguments.precision == Precision::tf32) {
    launch_in<Precision::tf32>(arguments, stream);
  } else {
    launch_in<Precision::full>(arguments, stream);
  }
}

}  // namespace casebook::tiled_product
