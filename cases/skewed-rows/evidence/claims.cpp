#include "../case.hpp"
#include "casebook/harness.hpp"

namespace casebook::skewed_rows {
namespace {

Launch bind_gathers_alone(const Arguments& arguments, Bench& bench) {
  const int cached = plan_shares(arguments, bench.device().index, most_cached).cached;
  return {std::bind_front(launch_gathers_alone, arguments, cached, bench.device().multiprocessors)};
}

}  // namespace

void add_claims(Ladder<Problem, Arguments>& subject) {
  subject.add_off_ladder(
      {{{"gathers-alone", Role::floor, "the edges and their gathers, and no rows"},
        bind_gathers_alone}});
  subject.add_experiment("sorted", "the posted graph", {},
                         {"original", "three-kernels", "optimized", "gathers-alone"});
  subject.add_experiment("even", "as many edges, spread evenly", {.degrees = Degrees::even},
                         {"original"});
  subject.add_experiment("shuffled", "the posted graph, with its vertices in random order",
                         {.order = Order::shuffled},
                         {"original", "equal-shares", "optimized", "cusparse"});
  subject.claims = {
      {Speaker::poster, "Widely varying degrees are what slows the kernel.",
       "the original on the skewed graph and on an even one",
       slower("sorted/original", "even/original", 2)},
      {Speaker::poster, "Three kernels, chosen by degree, are several times as fast.",
       "the original against the three kernels",
       slower("sorted/original", "sorted/three-kernels", 4)},
      {Speaker::ours,
       "With a thread for each row, sorting the rows by length costs more than it saves.",
       "the original on sorted rows and on shuffled ones",
       slower("sorted/original", "shuffled/original")},
  };
}

}  // namespace casebook::skewed_rows
