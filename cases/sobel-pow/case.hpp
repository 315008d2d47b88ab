// The length of the Sobel gradient at each pixel of a grey image, rounded to the nearest whole
// number and capped at 255. A pixel outside the image repeats the nearest one inside.
#pragma once

#include "casebook/kernel.hpp"

namespace casebook::sobel_pow {

inline constexpr int brightest = 255;

// The defaults are the posted size.
struct Problem {
  size_t width = 1920;
  size_t height = 1200;
  // By default the image has flat, faint and busy patches. Pure noise has almost no gradient of 0
  // or 1, which `pow` treats apart.
  bool pure_noise = false;
  size_t output_misalignment = 0;
  size_t image_misalignment = 0;

  [[nodiscard]] size_t pixels() const { return width * height; }
};

// The image has under 2^31 pixels, and under 2^17 rows.
struct Arguments {
  const u8* image;
  u8* edges;
  int width;
  int height;
};

// Of the rungs that give a thread one pixel.
inline constexpr dim3 pixel_block(32, 8);

void launch_original(const Arguments& arguments, cudaStream_t stream);
void launch_optimized(const Arguments& arguments, cudaStream_t stream);
// What `optimized` does with an image that does not suit its patches.
void launch_runs(const Arguments& arguments, cudaStream_t stream);

// In squares.cu.
void launch_pow_int(const Arguments& arguments, cudaStream_t stream);
void launch_multiply(const Arguments& arguments, cudaStream_t stream);
void launch_single(const Arguments& arguments, cudaStream_t stream);
void launch_powf(const Arguments& arguments, cudaStream_t stream);

// In reference.cu.
void generate_input(const Problem& problem, u8* image);
void compute_reference(const Problem& problem, const u8* image, u8* answer);

Ladder<Problem, Arguments> definition();
void add_claims(Ladder<Problem, Arguments>& subject);

}  // namespace casebook::sobel_pow
