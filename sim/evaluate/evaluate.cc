#include "sim/evaluate/evaluate.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/metrics/accuracy.h"
#include "core/metrics/community_links.h"
#include "core/metrics/lists.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/evaluate/ranker.h"
#include "sim/evaluate/roc.h"
#include "sim/evaluate/split.h"
#include "sim/input/user_table.h"
#include "sim/output/csv_writer.h"
#include "sim/output/figures.h"
#include "sim/output/output_file.h"
#include "sim/output/run_folder.h"
#include "sim/scenario/options.h"
#include "sim/threads.h"

namespace linkloop {
namespace {

// Sets `name` from a reading that is there.
template <typename Convert>
void Derive(Readings& readings, absl::string_view name, absl::string_view from, Convert convert) {
  if (const auto found = readings.find(from); found != readings.end()) {
    const double value = convert(found->second);
    readings[name] = value;
  }
}

void Average(const std::vector<Readings>& repeats, ScoreTable::Row& row) {
  const auto count = static_cast<double>(repeats.size());
  for (const auto& [name, first] : repeats.front()) {
    double sum = 0;
    double squares = 0;
    for (const Readings& repeat : repeats) {
      const double deviation = ValueOf(repeat, name).value_or(std::nan("")) - first;
      sum += deviation;
      squares += deviation * deviation;
    }
    if (std::isnan(sum)) continue;
    row.values[name] = first + sum / count;
    if (count > 1)
      row.spreads[name] = std::sqrt(std::max(0.0, squares - sum * sum / count) / (count - 1));
  }
}

class Evaluator {
 public:
  Evaluator(const proto::Evaluation& evaluation, const OfflineOptions& options)
      : evaluation_(evaluation),
        listing_(evaluation.listing()),
        options_(options),
        chance_{listing_.seed(), 0} {}

  absl::StatusOr<ScoreTable> Run() {
    LINKLOOP_TRY(ReadOptions());
    LINKLOOP_ASSIGN(auto predictors, PredictorsOf(listing_, /*has_text=*/false));
    const bool likes_text = wanted_.Any({"unexp", "ild"}) || listing_.predictor().empty();
    const TextUse text =
        std::max(TextUseOf(predictors), likes_text ? TextUse::kIfThere : TextUse::kNone);
    LINKLOOP_ASSIGN(split_, Split::Read(listing_, &evaluation_, text));
    LINKLOOP_ASSIGN(predictors, PredictorsOf(listing_, split_.text.terms() > 0));
    if (evaluation_.has_communities()) LINKLOOP_TRY(ReadCommunities());
    options_.on_read(split_.Facts());
    std::ranges::copy(WarningsAbout(predictors, listing_, split_),
                      std::back_inserter(table_.notes));

    table_.repeats = evaluation_.repeats();
    table_.rows.emplace_back().name = "training";
    for (const auto& [name, spec] : predictors) table_.rows.emplace_back().name = name;
    std::vector<std::vector<Readings>> repeats(table_.rows.size());
    for (; chance_.replicate < table_.repeats; ++chance_.replicate) {
      if (evaluation_.has_links() && chance_.replicate > 0)
        LINKLOOP_TRY(split_.Hide(evaluation_.holdout(), chance_));
      ReportTask("measuring the training graph", std::nullopt);
      BuildGraph();
      if (wanted_.Any({"auc"}) || !options_.roc.empty())
        roc_.emplace(split_, listing_.undirected(), chance_.For(Purpose::kTestPairs));
      repeats.front().push_back(MeasureNetwork({}));
      for (size_t i = 1; i < repeats.size(); ++i) {
        LINKLOOP_ASSIGN(repeats[i].emplace_back(),
                        MeasurePredictor(predictors[i - 1].second, table_.rows[i]));
      }
    }
    for (size_t i = 0; i < repeats.size(); ++i) Average(repeats[i], table_.rows[i]);
    AddNotes();
    return std::move(table_);
  }

 private:
  absl::Status ReadOptions() {
    LINKLOOP_TRY(CheckOptions(*proto::Listing::descriptor(), listing_));
    LINKLOOP_TRY(CheckOptions(*proto::Evaluation::descriptor(), evaluation_));
    LINKLOOP_ASSIGN(sources_, ParseSources(evaluation_, evaluation_.distance_sources()));
    std::vector<std::string> names;
    for (const ScoreColumn& column : ScoreColumns()) names.emplace_back(column.name);
    LINKLOOP_ASSIGN(wanted_, ParseMetrics(evaluation_.metrics(), names));
    std::ranges::copy_if(ScoreColumns(), std::back_inserter(table_.columns),
                         [&](const ScoreColumn& column) { return wanted_.Any({column.name}); });
    if (table_.columns.empty()) return Invalid("--metrics names none; leave it out for all");
    return absl::OkStatus();
  }

  // Whoever the file leaves out is a community of one.
  absl::Status ReadCommunities() {
    constexpr Label kNone = ~Label{0};
    labels_.assign(split_.log.ids.size(), kNone);
    absl::flat_hash_map<std::string, Label> known;
    const UserTable table = {evaluation_.communities(), "", {"community", "group", "cluster"}};
    LINKLOOP_TRY(table.Read(UserIndex(split_.log), [&](const UserRow& row) {
      if (!row.user || row.value.empty()) return absl::OkStatus();
      const Label label =
          known.try_emplace(absl::AsciiStrToLower(row.value), known.size()).first->second;
      const Label before = std::exchange(labels_[*row.user], label);
      return before == kNone || before == label
                 ? absl::OkStatus()
                 : Invalid("the user ", Quoted(row.id), " has another community above; keep one");
    }));
    if (known.empty())
      return Invalid(table.path, " has no communities; its rows must be user,community");
    communities_ = known.size();
    for (Label& label : labels_) label = label == kNone ? communities_++ : label;
    if (communities_ > known.size()) {
      table_.notes.push_back(absl::StrCat(Printable(table.path), " leaves out ",
                                          Counted(communities_ - known.size(), "user"),
                                          ", each taken as a community of one."));
    }
    return absl::OkStatus();
  }

  void ReportTask(const std::string& task, std::optional<double> done) const {
    if (table_.repeats == 1) return options_.on_task(task, done);
    options_.on_task(
        absl::StrCat("repeat ", chance_.replicate + 1, " of ", table_.repeats, ", ", task), done);
  }

  bool NeedsCommunities() const { return wanted_.Any({"mc", "icgc", "crecall", "err_ia"}); }

  void BuildGraph() {
    const bool searches = NeedsCommunities() && !evaluation_.has_communities();
    graph_.emplace();
    if (searches) graph_->Add(found_.emplace(chance_));
    split_.Build({}, *graph_);
    if (!searches) return;
    labels_ = found_->labels();
    communities_ = found_->count();
  }

  // Of the training graph with more links.
  Readings MeasureNetwork(std::span<const Link> more) const {
    Readings readings;
    if (std::ranges::find(table_.columns, ScoreColumn::kNetwork, &ScoreColumn::topic) ==
        table_.columns.end()) {
      return readings;
    }
    DegreeGini degrees;
    Clustering clustering;
    Distances distances(sources_, chance_);
    std::vector<Tracker*> trackers = {&degrees};
    if (wanted_.Any({"ccc", "ccc_cyclic"})) trackers.push_back(&clustering);
    if (wanted_.Any({"arsl", "rd", "rae"})) trackers.push_back(&distances);
    TrackedGraph extended;
    for (Tracker* tracker : trackers) extended.Add(*tracker);
    split_.Build(more, extended);
    const Graph& graph = extended.graph();
    for (const Tracker* tracker : trackers) tracker->Measure(graph, readings);

    const auto complement = [](double value) { return 1 - value; };
    Derive(readings, "idgc", "in_degree_gini", complement);
    Derive(readings, "odgc", "out_degree_gini", complement);
    Derive(readings, "dgc", "degree_gini", complement);
    Derive(readings, "ccc", "clustering", complement);
    if (wanted_.Any({"ccc_cyclic"})) {
      Derive(readings, "ccc_cyclic", "clustering",
             [&](double) { return 1 - clustering.CyclicShare(graph); });
    }
    Derive(readings, "arsl", "reciprocal_distance", std::identity());
    Derive(readings, "rd", "diameter", [](double diameter) { return 1 / diameter; });
    Derive(readings, "rae", "diameter", [&](double) { return 1 / distances.MeanEccentricity(); });
    if (wanted_.Any({"mc", "icgc"})) MeasureCommunityLinks(graph, labels_, communities_, readings);
    return readings;
  }

  absl::StatusOr<Readings> MeasurePredictor(const PredictorSpec& spec, ScoreTable::Row& row) {
    const Graph& graph = graph_->graph();
    Ranker ranker(listing_, chance_.replicate, split_, *graph_, row.name, spec,
                  std::bind_front(&Evaluator::ReportTask, this));
    Readings readings;
    if (table_.columns.size() > 1 || !wanted_.Any({"auc"})) {
      LINKLOOP_ASSIGN(const Ranking ranking, ranker.Rank(Everyone(graph.users())));
      const Lists lists = {ranking.shown, graph.users(), listing_.top_k()};
      if (chance_.replicate == 0) options_.on_ranked(row.name, lists.served(), graph.users());
      const std::vector<Link> added = listing_.undirected() ? BothWays(lists.shown) : ranking.shown;
      ReportTask(Printable(row.name) + ": measuring", std::nullopt);
      readings = MeasureNetwork(added);
      SetRatio(readings, "coverage", static_cast<int64_t>(lists.served()), graph.users());
      const Surroundings around = {graph, labels_, communities_, split_.text};
      MeasureLists(lists, around, wanted_, readings);
      if (listing_.undirected() && wanted_.Any({"aew"}))
        MeasureLists({added}, around, {{"aew"}}, readings);
      Accuracy accuracy;
      accuracy.Open(lists, graph, wanted_.Any({"err_ia"}) ? labels_ : std::span<const Label>());
      for (const Link link : split_.test) accuracy.Add(link);
      accuracy.Measure(readings);
    }
    if (roc_ && roc_->pairs.size() > roc_->links) {
      LINKLOOP_ASSIGN(const std::vector<double> scores,
                      ranker.Score(roc_->pairs, /*far_pairs=*/true));
      readings["auc"] = AreaUnderCurve(*roc_, scores);
      if (!options_.roc.empty()) row.curves.push_back(RocCurve(*roc_, scores));
    }
    return readings;
  }

  void AddNotes() {
    std::vector<std::string>& notes = table_.notes;
    if (table_.repeats > 1)
      notes.push_back(absl::StrCat("Each figure is the mean of ", table_.repeats,
                                   " repeats, with their standard deviation beneath."));
    if (roc_ && !roc_->Describe().empty()) notes.push_back(roc_->Describe());
    if (wanted_.Any({"arsl", "rd", "rae"}) && sources_ < split_.log.ids.size()) {
      notes.push_back(absl::StrCat("arsl, rd and rae are measured from ", Counted(sources_, "user"),
                                   "; --distance-sources all makes them exact."));
    }
    if (found_ && table_.repeats == 1) {
      notes.push_back(absl::StrCat("The training graph has ", Grouped(communities_),
                                   " communities, counting each user without links as one."));
    }
    if (wanted_.Any({"unexp", "ild"}) && split_.text.terms() == 0) {
      notes.emplace_back("unexp and ild are empty, since there is no text.");
    }
  }

  const proto::Evaluation& evaluation_;
  const proto::Listing& listing_;
  const OfflineOptions& options_;
  Chance chance_;
  Wanted wanted_;
  uint32_t sources_ = 0;
  Split split_;
  std::optional<Communities> found_;
  std::optional<TrackedGraph> graph_;
  std::vector<Label> labels_;
  size_t communities_ = 0;
  std::optional<RocSample> roc_;
  ScoreTable table_;
};

absl::Status Write(const ScoreTable& table, const std::string& path) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path));
  csv.Text("predictor");
  for (const ScoreColumn& column : table.columns) csv.Text(column.name);
  const auto spread = std::span(table.columns).first(table.repeats > 1 ? table.columns.size() : 0);
  for (const ScoreColumn& column : spread) csv.Text(absl::StrCat(column.name, "_sd"));
  csv.EndRow();
  for (const ScoreTable::Row& row : table.rows) {
    csv.Text(row.name);
    for (const ScoreColumn& column : table.columns) csv.Real(ValueOf(row.values, column.name));
    for (const ScoreColumn& column : spread) csv.Real(ValueOf(row.spreads, column.name));
    csv.EndRow();
  }
  return csv.Close();
}

absl::Status WriteCurves(const ScoreTable& table, const std::string& path) {
  LINKLOOP_ASSIGN(
      CsvWriter csv,
      CsvWriter::Create(path, "predictor,repeat,false_positive_rate,true_positive_rate"));
  for (const ScoreTable::Row& row : table.rows) {
    for (size_t repeat = 0; repeat < row.curves.size(); ++repeat) {
      for (const auto [across, up] : row.curves[repeat])
        csv.Text(row.name).Count(repeat).Real(across).Real(up).EndRow();
    }
  }
  return csv.Close();
}

}  // namespace

absl::StatusOr<ScoreTable> Evaluate(const proto::Evaluation& evaluation,
                                    const OfflineOptions& options) {
  for (const std::string& path : {options.out, options.roc}) {
    if (!path.empty()) LINKLOOP_TRY(RunFolder::CheckDestination(path, FilesOf(evaluation)));
  }
  if (SameFile(options.out, options.roc))
    return Invalid(options.out, " is named twice; give the curves their own file");
  LINKLOOP_ASSIGN(ScoreTable table, WithThreads(options.threads, [&] {
                    return Evaluator(evaluation, options).Run();
                  }));
  if (!options.out.empty()) LINKLOOP_TRY(Write(table, options.out));
  if (!options.roc.empty()) LINKLOOP_TRY(WriteCurves(table, options.roc));
  return table;
}

}  // namespace linkloop
