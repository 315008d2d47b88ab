#include "../case.hpp"
#include "casebook/harness.hpp"

namespace casebook::pairwise_distance {
namespace {

Variant rough_peer(const char* name, const char* summary) {
  return {.name = name, .role = Role::peer, .summary = summary, .vendor = true, .may_differ = true};
}

}  // namespace

void add_claims(Ladder<Problem, Arguments>& subject) {
  subject.add_off_ladder({{rough_peer("cublas-fp32", "the peer, even on rows that it gets wrong"),
                           CASEBOOK_WITH_CUBLAS(bind_cublas)},
                          {rough_peer("cublas-tf32", "the peer, on tensor cores in TF32"),
                           CASEBOOK_WITH_CUBLAS(bind_cublas_tf32)}});
  const std::vector<std::string> forms{"tiled", "optimized", "cublas-fp32", "cublas-tf32"};
  subject.add_experiment("sums", "where the sum is kept", {}, {"original", "register-sum"});
  subject.add_experiment("odd-depth", "rows of 129 floats", {.depth = 129}, {"register-sum"});
  subject.add_experiment("far-apart", "the posted size", {}, forms);
  subject.add_experiment("near-equal", "each row of B within 1e-4 of one of A in every value",
                         {.twin_gap = 1e-4}, forms);
  subject.add_experiment("shifted", "every value between 100 and 101", {.offset = 100}, forms);
  subject.add_experiment("clusters", "every other row moved by 5 in each value", {.cluster_gap = 5},
                         {"tiled", "optimized"});
  subject.add_experiment("portable", "the posted size, with and without wgmma", {},
                         {"optimized", "portable-tensor"});
  subject.add_experiment("odd-width", "4001 rows of B", {.b_rows = 4001}, {"optimized"});
  subject.add_experiment("deeper", "rows of 129 floats", {.depth = 129}, {"optimized"});
  subject.claims = {
      {Speaker::reply, "The 130 stores per distance slow the kernel.",
       "the original against a sum in a register", slower("sums/original", "sums/register-sum")},
      {Speaker::reply, "The 128 uncoalesced loads per distance slow the kernel.",
       "the sum in a register against tiles", slower("sums/register-sum", "far-apart/tiled")},
      {Speaker::ours, "Rows of exactly 128 floats make those loads worse.",
       "the sum in a register at a depth of 128 against 129",
       slower("sums/register-sum", "odd-depth/register-sum")},
      {Speaker::ours, "A matrix product loses the distance between near-equal rows.",
       "cuBLAS against the direct sum",
       less_accurate("near-equal/cublas-fp32", "near-equal/tiled", 100)},
      {Speaker::ours, "TF32 is too coarse even for rows that are far apart.",
       "cuBLAS with and without it",
       less_accurate("far-apart/cublas-tf32", "far-apart/cublas-fp32", 10)},
      {Speaker::ours, "The optimized kernel is at least as accurate as cuBLAS's floats.",
       "cuBLAS against it, on rows that are far apart",
       less_accurate("far-apart/cublas-fp32", "far-apart/optimized", 1)},
      {Speaker::ours, "Even when rows lie in tight clusters, tensor cores beat the direct sum.",
       "tiles against the optimized kernel, on two clusters",
       slower("clusters/tiled", "clusters/optimized")},
  };
}

}  // namespace casebook::pairwise_distance
