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

  // Draws the test links afresh from all.
  absl::Status Hide(double share, Chance chance);

  // Fills an empty graph with all the users, the training links and `more`.
  void Build(std::span<const Link> more, TrackedGraph& graph) const;

  // What was read, in words.
  std::vector<Fact> Facts() const;

  EventLog log;             // With its events only if links are hidden at random.
  std::vector<Link> train;  // Ascending.
  std::vector<Link> test;   // Ascending, and not among the former.
  TextProfiles text;
  std::vector<uint32_t> tie_places;  // By user, if an order is given.

 private:
  void Take(std::span<const Event> known, std::span<const Event> hidden);

  bool undirected_ = false;
  std::vector<Word> given_words_;
  uint64_t known_test_links_ = 0;
  uint64_t strangers_texts_ = 0;  // Rows of --text about users outside the graph.
  std::string rule_;
};

// Each with its name as written.
using Predictors = std::vector<std::pair<std::string, PredictorSpec>>;

// The listing's predictors. With none named, all that have the text or features that they need.
absl::StatusOr<Predictors> PredictorsOf(const proto::Listing& listing, bool has_text);

TextUse TextUseOf(const Predictors& predictors);

// Every file that the options name.
std::vector<std::filesystem::path> FilesOf(const google::protobuf::Message& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_SPLIT_H_
