// The links that an offline round recommends from, and those that it should predict.

#ifndef LINKLOOP_SIM_EVALUATE_SPLIT_H_
#define LINKLOOP_SIM_EVALUATE_SPLIT_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/metrics/network.h"
#include "core/predict/catalogue.h"
#include "core/text/profiles.h"
#include "proto/offline.pb.h"
#include "sim/input/event_log.h"
#include "sim/output/description.h"

namespace linkloop {

struct Split {
  // Reads the files. With an `evaluation` there are test links too.
  static absl::StatusOr<Split> Read(const proto::Listing& listing,
                                    const proto::Evaluation* evaluation, TextUse text);

  // Fills an empty graph with all the users, the training links and `more`.
  void Build(std::span<const Link> more, TrackedGraph& graph) const;

  // What was read, in words.
  std::vector<Fact> Facts() const;

  EventLog log;                   // Without its events.
  std::vector<Link> train;        // Ascending.
  std::vector<Link> test;         // Ascending, and not among the former.
  uint64_t known_test_links = 0;  // Those left out of the test links for that reason.
  TextProfiles text;
  std::vector<uint32_t> tie_places;  // By user, if an order is given.
  std::string rule;                  // How a log was split.
};

// Each with its name as written.
using Predictors = std::vector<std::pair<std::string, PredictorSpec>>;

// The listing's predictors. With none named, all that need nothing more than `has_text` says.
absl::StatusOr<Predictors> PredictorsOf(const proto::Listing& listing, bool has_text);

TextUse TextUseOf(const Predictors& predictors);

// Every file that the options name.
std::vector<std::filesystem::path> FilesOf(const google::protobuf::Message& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_SPLIT_H_
