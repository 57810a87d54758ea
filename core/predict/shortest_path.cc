// The nearest candidates, by a breadth-first search that ends with the level that fills the list.

#include "core/predict/catalogue.h"
#include "core/sparse_sums.h"

namespace linkloop {
namespace {

class ShortestPath final : public UserByUser {
 public:
  absl::Status Prepare(const Graph& /*graph*/, const Request& /*request*/) override {
    return absl::OkStatus();
  }

  void Keep(State& /*state*/) override {}

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    thread_local SparseSums<uint32_t> reached;  // Its keys are the search's queue.
    reached.Reserve(graph.users());
    reached.Add(list.user(), 1);
    size_t first = 0;
    for (uint32_t distance = 1; list.room() > 0 && first < reached.keys().size(); ++distance) {
      const Users level = reached.keys().subspan(first);
      first += level.size();
      for (const UserId user : level) reached.Add(graph.out(user), 1);
      for (const UserId other : reached.keys().subspan(first)) list.Offer(other, 1.0 / distance);
    }
    reached.Clear();
  }
};

}  // namespace

PredictorKind ShortestPathKind() {
  return {.name = "shortest-path",
          .help = "1 / the number of links on the shortest path",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<ShortestPath>(); },
          .symmetric = true};
}

}  // namespace linkloop
