// Writing and replaying the journals that journal.proto describes.

#ifndef LINKLOOP_SIM_OUTPUT_JOURNAL_H_
#define LINKLOOP_SIM_OUTPUT_JOURNAL_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "proto/journal.pb.h"
#include "sim/engine/acceptance.h"
#include "sim/engine/live_links.h"
#include "sim/input/event_log.h"
#include "sim/output/message_file.h"

namespace linkloop {

// Takes the steps in order, from 0.
class JournalWriter {
 public:
  static absl::StatusOr<JournalWriter> Create(const std::filesystem::path& path);

  void AddArrivals(const UserIds& ids, UserId first, size_t count);
  void AddLinks(std::span<const TimedLink> made, std::span<const Link> ended);
  void AddMoves(Users moved, std::span<const Label> labels);
  void AddLists(std::span<const Suggestion> suggestions);
  absl::Status CloseStep();

 private:
  explicit JournalWriter(MessageWriter file) : file_(std::move(file)) {}

  template <typename Fill>
  void AddEntries(size_t items, Fill fill);

  MessageWriter file_;
  uint32_t step_ = 0;
};

// What a journal says of the time after one step.
struct JournalState {
  UserIds ids;
  absl::flat_hash_map<Link, Time> links;  // With when they were made.
  std::vector<Label> labels;              // By user.
  std::vector<Suggestion> lists;          // Of that step's round.
};

// `users` is the number who exist by then, apart from those whom this journal brings.
absl::StatusOr<JournalState> ReplayJournal(const std::filesystem::path& path, uint32_t step,
                                           uint32_t users);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_JOURNAL_H_
