#include "sim/evaluate/recommend.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/metrics/lists.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/evaluate/ranker.h"
#include "sim/evaluate/split.h"
#include "sim/input/user_table.h"
#include "sim/output/csv_writer.h"
#include "sim/output/run_folder.h"
#include "sim/scenario/options.h"
#include "sim/threads.h"

namespace linkloop {
namespace {

// In the order in which they are named.
absl::StatusOr<std::vector<UserId>> AudienceOf(const proto::Recommendation& options,
                                               const EventLog& log) {
  const UserIds& ids = log.ids;
  if (!options.has_users() && !options.has_users_file()) return Everyone(ids.size());
  const UserIndex index(log);
  std::vector<UserId> users;
  std::vector<bool> named(ids.size());
  const auto add = [&](const UserRow& row) {
    if (!row.user) {
      return Invalid("the user ", Quoted(row.id), " is not in the graph; give ids as it has them");
    }
    if (!named[*row.user]) users.push_back(*row.user);
    named[*row.user] = true;
    return absl::OkStatus();
  };
  for (absl::string_view id : absl::StrSplit(options.users(), ',', absl::SkipWhitespace())) {
    id = absl::StripAsciiWhitespace(id);
    LINKLOOP_TRY(add({id, index.Find(id), ""}));
  }
  if (options.has_users_file()) {
    LINKLOOP_TRY((UserTable{options.users_file(), "", {}}.Read(index, add)));
  }
  if (users.empty()) return Invalid("--users names nobody; leave it out for all users");
  return users;
}

absl::Status Write(const std::vector<std::pair<std::string, Ranking>>& rankings,
                   const EventLog& log, const std::string& path) {
  const UserIds& ids = log.ids;
  LINKLOOP_ASSIGN(
      CsvWriter csv,
      CsvWriter::Create(path,
                        absl::StrCat("predictor,user,rank,candidate,score",
                                     log.handles.any() ? ",user_handle,candidate_handle" : "")));
  for (const auto& [name, ranking] : rankings) {
    const std::vector<Link>& shown = ranking.shown;
    for (size_t i = 0, rank = 0; i < shown.size(); ++i) {
      rank = i > 0 && shown[i - 1].source == shown[i].source ? rank + 1 : 1;
      csv.Text(name).Text(ids[shown[i].source]).Count(rank).Text(ids[shown[i].target]);
      csv.Real(ranking.scores[i])
          .HandlesOf(log.handles, {shown[i].source, shown[i].target})
          .EndRow();
    }
  }
  return csv.Close();
}

absl::Status Run(const proto::Recommendation& recommendation, const OfflineOptions& options) {
  const proto::Listing& listing = recommendation.listing();
  LINKLOOP_ASSIGN(const auto predictors, PredictorsOf(listing, /*has_text=*/false));
  LINKLOOP_ASSIGN(const Split split, Split::Read(listing, nullptr, TextUseOf(predictors)));
  LINKLOOP_ASSIGN(const std::vector<UserId> users, AudienceOf(recommendation, split.log));
  std::vector<Fact> facts = split.Facts();
  for (const std::string& warning : WarningsAbout(predictors, listing, split))
    facts.push_back({"note", warning});
  options.on_read(facts);
  TrackedGraph graph;
  split.Build({}, graph);
  std::vector<std::pair<std::string, Ranking>> rankings;
  for (const auto& [name, spec] : predictors) {
    Ranker ranker(listing, 0, split, graph, name, spec, options.on_task);
    LINKLOOP_ASSIGN(Ranking ranking, ranker.Rank(users));
    options.on_ranked(name, Lists{ranking.shown}.served(), users.size());
    rankings.emplace_back(name, std::move(ranking));
  }
  return Write(rankings, split.log, options.out);
}

}  // namespace

absl::Status Recommend(proto::Recommendation recommendation, const OfflineOptions& options) {
  proto::Listing& listing = *recommendation.mutable_listing();
  LINKLOOP_TRY(CheckOptions(*proto::Listing::descriptor(), listing));
  if (listing.predictor().empty()) listing.add_predictor(kDefaultRecommender);
  LINKLOOP_TRY(RunFolder::CheckDestination(options.out, FilesOf(recommendation)));
  return WithThreads(options.threads, [&] { return Run(recommendation, options); });
}

}  // namespace linkloop
