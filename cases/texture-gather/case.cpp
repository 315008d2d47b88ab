#include "case.hpp"

#include "casebook/harness.hpp"

namespace casebook::texture_gather {
namespace {

Arguments prepare(Bench& bench, const Problem& problem) {
  auto* table = bench.buffer<u8>(problem.table_bytes);
  auto* offsets = bench.buffer<i32>(problem.offsets());
  auto* answer = bench.buffer<u8>(problem.output_bytes());
  generate_input(problem, table, offsets);
  compute_reference(problem, table, offsets, answer);
  const Layout layout = Layout::dense(problem.output_bytes(), problem.output_misalignment);
  auto* output = bench.output<u8>(answer, layout);
  // The rungs read only parts of the table. The floor reads as many bytes, side by side.
  bench.input(std::vector<u8>(bytes_read(problem, offsets)));
  return {.table = table,
          .offsets = offsets,
          .output = output,
          .table_bytes = problem.table_bytes,
          .width = problem.width,
          .pixels = static_cast<u32>(problem.pixels()),
          .table_texture = bench.own<LinearTexture>(table, problem.table_bytes).get(),
          .offset_texture = bench.own<LinearTexture>(offsets, problem.offsets()).get()};
}

bool aligned(const Problem& problem) {
  return problem.output_misalignment % sizeof(uchar4) == 0;
}

}  // namespace

Ladder<Problem, Arguments> definition() {
  Ladder subject(
      "texture-gather", prepare,
      {{"original", "one thread per pixel, one byte per store", launch_original},
       {"staged", "through shared memory, 32 threads per block", launch_staged},
       {"uchar4", "four bytes per store, still one thread per pixel", launch_uchar4, aligned},
       {"coalesced-uchar4", "neighbouring threads store neighbouring words",
        launch_coalesced_uchar4, aligned},
       {"optimized", "two 32-byte windows per thread, transposed in registers", launch_optimized},
       {"floor", "read as much as the windows touch, and fill the output", move_bytes}});
  subject.puzzle = "Copying 256 bytes per pixel from a texture is very slow";
  subject.source = "NVIDIA forum, \"Why taking so much time?\"";
  subject.add_size("posted", "800 x 600 pixels", {});
  subject.add_size("large", "2000 x 1500 pixels", {2000, 1500});
  subject.add_size("inside", "1920 x 256 pixels, every index inside the table", {1920, 256});
  for (const u32 width : {1, 100, 1000, 10'000, 100'000}) {
    Problem problem{.width = width, .height = 10};
    subject.add_shape("pixels", problem.pixels(), problem);
    problem.output_misalignment = 1;
    subject.add_shape("misaligned", problem.pixels(), problem);
  }
  add_claims(subject);
  return subject;
}

}  // namespace casebook::texture_gather
