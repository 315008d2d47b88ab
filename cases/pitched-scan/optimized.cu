// A whole block scans each line, so hundreds of its elements are in flight at once instead of one.
// Very short lines, and lines too few to fill the GPU, each take a path of their own.
#include "block_scan.cuh"
#include "case.hpp"
#include "casebook/gpu/multiprocessors.hpp"
#include "long_lines.cuh"

namespace casebook::pitched_scan {
namespace {

constexpr int walker_threads = 128;
constexpr size_t walker_batch = 8;
// Up to this width a line cannot keep a warp busy.
constexpr size_t widest_walked_line = 24;
// Cutting lines costs barriers, which pays only for long lines that leave much of the GPU idle.
// A block with narrow loads has few bytes in flight, so it takes more such blocks to be enough.
template <class Value>
constexpr double fewest_whole_lines_per_sm = sizeof(Value) == 16 ? 0.6 : 1.25;
constexpr size_t fewest_tiles_to_cut = 7;
// Keeps a whole line's element counts within an int.
constexpr size_t widest_whole_line = size_t{1} << 30;

template <class Value>
__global__ void scan_short_lines(Arguments arguments) {
  const Shape& shape = arguments.shape;
  const Place start = walker_place(shape, sizeof(Value), global_thread(), 0);
  if (start.line >= shape.lines) {
    return;
  }
  const u8* source = arguments.input + input_offset(shape, start);
  u8* target = arguments.output + output_offset(shape, start);
  Value sum = *reinterpret_cast<const Value*>(source);
  for (size_t first = 0; first < shape.width; first += walker_batch) {
    Value values[walker_batch] = {};
#pragma unroll
    for (size_t item = 0; item < walker_batch; ++item) {
      if (first + item < shape.width) {
        values[item] = *reinterpret_cast<const Value*>(source + (first + item) * shape.input_pitch);
      }
    }
#pragma unroll
    for (size_t item = 0; item < walker_batch; ++item) {
      if (first + item < shape.width) {
        *reinterpret_cast<Value*>(target + (first + item) * shape.output_pitch) = sum;
      }
      sum = sum + values[item];
    }
  }
}

// [kernel]
// The grid is lines x slices.
template <class Value>
__global__ __launch_bounds__(most_warps* warp_size, 4) void scan_optimized(Arguments arguments,
                                                                           Tiling tiling,
                                                                           unsigned slices) {
  const Shape& shape = arguments.shape;
  const int width = static_cast<int>(shape.width);
  const int row = static_cast<int>(tiling.row_elements());
  const int tile = static_cast<int>(tiling.tile_elements());

  Place place = tiling.place(threadIdx.x, 0);
  place.line = blockIdx.x / slices;
  place.byte += size_t{blockIdx.x % slices} * tiling.slice_bytes();
  const bool active = place.byte < shape.depth;
  // The elements from this thread's own to the end of the line.
  int room = active ? width - static_cast<int>(place.element) : 0;
  const u8* source = arguments.input + input_offset(shape, place);
  u8* target = arguments.output + output_offset(shape, place);

  Value carry = active ? input_at<Value>(arguments, {place.line, 0, place.byte}) : Value{};
  Value next[items];
  load_tile(next, source, shape.input_pitch, row, room);
  source += tile * shape.input_pitch;

  for (int corner = 0, table = 0; corner < width; corner += tile, room -= tile, table ^= 1) {
    Value values[items];
#pragma unroll
    for (int item = 0; item < items; ++item) {
      values[item] = next[item];
    }
    load_tile(next, source, shape.input_pitch, row, room - tile);
    source += tile * shape.input_pitch;

    const Value before = scan_block(scan_warp(values, tiling.across), carry, tiling.across, table);

    store_tile(values, before, target, shape.output_pitch, row, room);
    target += tile * shape.output_pitch;
  }
}
// [/kernel]

template <class Value>
void launch(const Arguments& arguments, cudaStream_t stream) {
  const Shape& shape = arguments.shape;
  if (shape.width <= widest_walked_line) {
    const unsigned blocks = blocks_for(shape.lines * shape.depth / sizeof(Value), walker_threads);
    scan_short_lines<Value><<<blocks, walker_threads, 0, stream>>>(arguments);
    return;
  }

  const Tiling tiling = tiling_for(shape, sizeof(Value));
  const unsigned slices = blocks_for(shape.depth, tiling.slice_bytes());
  const size_t blocks = shape.lines * slices;
  if (shape.width > fewest_tiles_to_cut * tiling.tile_elements()) {
    const int sms = usable_multiprocessors(stream);
    const bool too_few = static_cast<double>(blocks) <= fewest_whole_lines_per_sm<Value> * sms;
    if (too_few || shape.width > widest_whole_line) {
      launch_long_lines<Value>(arguments, tiling, holding_blocks_per_sm * sms, stream);
      return;
    }
  }
  scan_optimized<Value><<<blocks, tiling.warps * warp_size, 0, stream>>>(arguments, tiling, slices);
}

}  // namespace

void launch_optimized(const Arguments& arguments, cudaStream_t stream) {
  const Shape& shape = arguments.shape;
  if (shape.elements() == 0 || shape.depth == 0) {
    return;
  }
  const auto all_aligned = [&](size_t bytes) {
    return is_aligned(arguments.input, bytes) && is_aligned(arguments.output, bytes) &&
           (shape.depth | shape.input_pitch | shape.output_pitch) % bytes == 0;
  };
  if (all_aligned(16)) {
    launch<Lanes<4>>(arguments, stream);
  } else if (all_aligned(8)) {
    launch<Lanes<2>>(arguments, stream);
  } else {
    launch<Lanes<1>>(arguments, stream);
  }
  check_launch("scan_optimized");
}

}  // namespace casebook::pitched_scan
