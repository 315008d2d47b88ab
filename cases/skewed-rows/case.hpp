// A sparse matrix times a vector, as in a step of PageRank. Each vertex of a graph has a row, and
// sums its neighbours' values, each times the weight of its edge.
#pragma once

#include "casebook/kernel.hpp"

namespace casebook::skewed_rows {

enum class Degrees : u8 { skewed, even };
enum class Order : u8 { longest_first, shuffled };

// The defaults are the posted kind of graph, at a size that fits a small card.
struct Problem {
  int vertices = 1 << 22;
  int edges = 1 << 26;
  Degrees degrees = Degrees::skewed;
  Order order = Order::longest_first;
};

// No term is negative, so a running float sum of n terms is within about 3 * sqrt(n) * 2^-24 of the
// exact one, as a share of it. This allows for rows of 300,000.
inline constexpr double relative_tolerance = 1e-4;

// The edges of a row are those from offsets[row] up to offsets[row + 1].
struct Arguments {
  const int* offsets;
  const int* neighbours;
  const float* weights;
  const float* values;
  float* sums;
  int vertices;
  int edges;
};

// Where the long rows of a sorted graph end, and then the middling ones.
struct Ranges {
  int long_end;
  int middling_end;
};

// Shared memory takes its room from L1, which the other gathers still need.
inline constexpr int most_cached = 32'768;

struct Plan {
  // For each share and for the end, the row in which it starts.
  int* first_rows;
  unsigned shares;
  size_t steps;
  int cached;
};

void launch_original(const Arguments& arguments, cudaStream_t stream);
Ranges find_ranges(const Arguments& arguments);
void launch_three_kernels(const Arguments& arguments, Ranges ranges, cudaStream_t stream);
// The caller gives the plan its `first_rows`.
Plan plan_shares(const Arguments& arguments, int device, int wanted_cached);
void launch_shares(const Arguments& arguments, Plan plan, unsigned multiprocessors,
                   cudaStream_t stream);
Launch bind_cusparse(const Arguments& arguments, Bench& bench);

// For the claims.
void launch_gathers_alone(const Arguments& arguments, int cached, unsigned multiprocessors,
                          cudaStream_t stream);

// In reference.cu.
void generate_input(const Problem& problem, int* offsets, int* neighbours, float* weights,
                    float* values);
void compute_reference(const Arguments& arguments, double* answer);

Ladder<Problem, Arguments> definition();
void add_claims(Ladder<Problem, Arguments>& subject);

}  // namespace casebook::skewed_rows
