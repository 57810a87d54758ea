#include "sim/evaluate/split.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/sort.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/edge_list.h"
#include "sim/input/read_log.h"
#include "sim/input/user_table.h"
#include "sim/output/figures.h"
#include "sim/scenario/clock.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

// Links from files are events at one of two instants.
constexpr Time kTrainTime = 0;
constexpr Time kTestTime = 1;

absl::Status CheckSources(const proto::Listing& listing, const proto::Evaluation* evaluation) {
  const proto::Input& input = listing.input();
  const bool has_test = evaluation != nullptr && evaluation->has_test();
  const bool has_split = evaluation != nullptr && evaluation->has_split();
  if (listing.has_train() == input.has_events() ||
      (evaluation != nullptr && (has_test != listing.has_train() || has_split == has_test))) {
    return Invalid(evaluation != nullptr
                       ? "give either --train FILE --test FILE, or --events FILE --split TIME"
                       : "give either a graph with --train, or a log with --events");
  }
  if (listing.has_train() && (input.has_from() || input.has_until())) {
    return Invalid("--from and --until need times; give the log with --events");
  }
  return absl::OkStatus();
}

absl::StatusOr<EventLog> ReadLinkFiles(const proto::Listing& listing, const std::string& test,
                                       TextUse text) {
  LINKLOOP_ASSIGN(LogBuilder builder, BuilderFor(listing.input(), text));
  proto::Input input = listing.input();
  std::string layout;
  for (const auto& [path, time] : {std::pair(listing.train(), kTrainTime), {test, kTestTime}}) {
    if (path.empty() && time == kTestTime) continue;
    input.set_events(path);
    LINKLOOP_ASSIGN(const std::string own, ReadEdgeList(input, builder, time));
    if (layout.empty()) layout = own;
  }
  absl::StatusOr<EventLog> log = std::move(builder).Finish();
  if (!log.ok()) return Invalid(listing.train(), ": ", log.status().message());
  log->summary.set_layout(layout);
  return log;
}

absl::StatusOr<Time> SplitTime(const proto::Evaluation& evaluation, const EventLog& log) {
  Time time = 0;
  if (const std::optional<double> share = ParseShare(evaluation.split())) {
    const auto count =
        static_cast<size_t>(std::min(*share, 1.0) * static_cast<double>(log.events.size()));
    time = count < log.events.size() ? log.events[count].time : kLatest;
  } else {
    LINKLOOP_ASSIGN(time, ParseBound(evaluation.listing().input(), "--split", evaluation.split()));
  }
  if (time > log.events.front().time && time <= log.events.back().time) return time;
  return Invalid("--split is ", Quoted(evaluation.split()),
                 "; it must leave events on both sides, ", "and the log runs from ",
                 FormatTime(log.events.front().time), " to ", FormatTime(log.events.back().time));
}

std::vector<Link> LinksOf(std::span<const Event> events, bool both_ways) {
  std::vector<uint64_t> keys;
  for (const Event& event : events) {
    const auto [source, target] = event.link;
    keys.push_back(uint64_t{source} << 32 | target);
    if (both_ways) keys.push_back(uint64_t{target} << 32 | source);
  }
  SortDistinct(keys);
  std::vector<Link> links;
  links.reserve(keys.size());
  for (const uint64_t key : keys) {
    links.push_back({static_cast<UserId>(key >> 32), static_cast<UserId>(key)});
  }
  return links;
}

absl::StatusOr<std::vector<Word>> ReadText(const proto::Listing& listing, const UserIds& ids) {
  LINKLOOP_ASSIGN(Posts posts, Posts::In(listing.input().language()));
  std::vector<std::pair<UserId, uint32_t>> authors;
  const UserTable table = {listing.text(), "", {"text", "fulltext", "tweet", "content"}};
  LINKLOOP_TRY(table.Read(UserIndex(ids), [&](const UserRow& row) {
    if (row.user) authors.emplace_back(*row.user, posts.Add(row.value));
    return absl::OkStatus();
  }));
  const Adjacency terms = posts.Finish();
  std::vector<Word> words;
  for (const auto& [user, post] : authors) {
    for (const uint32_t term : terms[post]) words.push_back({user, term});
  }
  if (words.empty()) return Invalid(listing.text(), " has no words; its rows must be user,text");
  return words;
}

// Those whom the file leaves out come last, in an order drawn at random.
absl::StatusOr<std::vector<uint32_t>> ReadTieOrder(const proto::Listing& listing,
                                                   const EventLog& log) {
  std::vector<std::pair<uint64_t, UserId>> order;
  const Draws draws = Chance{listing.seed(), 0}.For(Purpose::kTies);
  for (UserId user = 0; user < log.ids.size(); ++user) {
    order.emplace_back(draws.Bits(log.hashes[user]) | uint64_t{1} << 63, user);
  }
  const UserTable table = {listing.tie_order(), "", {}};
  LINKLOOP_TRY(table.Read(UserIndex(log.ids), [&](const UserRow& row) {
    if (row.user) order[*row.user].first = std::min(order[*row.user].first, row.line);
    return absl::OkStatus();
  }));
  std::ranges::sort(order);
  std::vector<uint32_t> places(order.size());
  for (uint32_t place = 0; place < order.size(); ++place) places[order[place].second] = place;
  return places;
}

}  // namespace

absl::StatusOr<Split> Split::Read(const proto::Listing& listing,
                                  const proto::Evaluation* evaluation, TextUse text) {
  LINKLOOP_TRY(CheckSources(listing, evaluation));
  Split split;
  const TextUse in_log =
      text == TextUse::kNone || listing.has_text() ? TextUse::kNone : TextUse::kIfThere;
  Time time = kLatest + 1;
  if (listing.has_train()) {
    LINKLOOP_ASSIGN(
        split.log, ReadLinkFiles(listing, evaluation != nullptr ? evaluation->test() : "", in_log));
    time = kTestTime;
  } else {
    LINKLOOP_ASSIGN(split.log, ReadLog(listing.input(), in_log));
  }
  if (evaluation != nullptr && evaluation->has_split()) {
    LINKLOOP_ASSIGN(time, SplitTime(*evaluation, split.log));
    split.rule = FormatTime(time);
  }
  const std::vector<Event> events = std::move(split.log.events);
  const auto middle = std::ranges::lower_bound(events, time, {}, &Event::time);
  split.train = LinksOf({events.begin(), middle}, listing.undirected());
  const std::vector<Link> later = LinksOf({middle, events.end()}, listing.undirected());
  std::ranges::set_difference(later, split.train, std::back_inserter(split.test));
  split.known_test_links = later.size() - split.test.size();
  if (split.train.empty()) return Invalid(listing.train(), " has no link between two users");
  if (evaluation != nullptr && split.test.empty()) {
    return Invalid("there is nothing to predict, since every test link is a training link too");
  }

  std::vector<Word> words = split.log.WordsOf({events.begin(), middle});
  if (listing.has_text() && text != TextUse::kNone) {
    LINKLOOP_ASSIGN(words, ReadText(listing, split.log.ids));
  }
  if (words.empty() && text == TextUse::kNeeded) {
    return Invalid(kNoText, ", or give a table of user,text with --text");
  }
  split.text.Add(words);
  split.text.Weigh(split.log.ids.size());
  if (listing.has_tie_order()) {
    LINKLOOP_ASSIGN(split.tie_places, ReadTieOrder(listing, split.log));
  }
  return split;
}

void Split::Build(std::span<const Link> more, TrackedGraph& graph) const {
  Batch batch = {.arrivals = log.hashes, .added = train, .removed = {}, .reoptimise = true};
  batch.added.insert(batch.added.end(), more.begin(), more.end());
  graph.Apply(std::move(batch));
}

std::vector<Fact> Split::Facts() const {
  std::vector<Fact> facts = {{"layout", log.summary.layout()},
                             {"users", Grouped(log.ids.size())},
                             {"training links", Grouped(train.size())}};
  if (!rule.empty()) absl::StrAppend(&facts.back().text, ", from the events before ", rule);
  if (!test.empty()) facts.push_back({"test links", Grouped(test.size())});
  if (known_test_links > 0) {
    absl::StrAppend(&facts.back().text, ", without ", Grouped(known_test_links),
                    " that are training links too");
  }
  for (const Fact& fact : InputFacts(log.summary)) {
    if (fact.label == "dropped") facts.push_back(fact);
  }
  uint64_t writers = 0;
  for (UserId user = 0; user < text.users(); ++user) writers += text[user].empty() ? 0 : 1;
  if (text.terms() > 0) facts.push_back({"text", "from " + Counted(writers, "user")});
  return facts;
}

absl::StatusOr<Predictors> PredictorsOf(const proto::Listing& listing, bool has_text) {
  std::vector<std::string> names(listing.predictor().begin(), listing.predictor().end());
  for (const PredictorKind& kind : PredictorKinds()) {
    if (listing.predictor().empty() && (has_text || !kind.needs_text)) names.push_back(kind.name);
  }
  Predictors predictors;
  for (const std::string& name : names) {
    if (name == "none" && names.size() == 1) break;
    if (std::ranges::count(names, name) > 1) return Invalid(Quoted(name), " is named twice");
    LINKLOOP_ASSIGN(PredictorSpec spec, PredictorSpec::Parse(name));
    predictors.emplace_back(name, std::move(spec));
  }
  return predictors;
}

TextUse TextUseOf(const Predictors& predictors) {
  const auto needs_text = [](const auto& one) { return one.second.kind->needs_text; };
  return std::ranges::any_of(predictors, needs_text) ? TextUse::kNeeded : TextUse::kNone;
}

std::vector<std::filesystem::path> FilesOf(const Message& options) {
  std::vector<const Option*> fields;
  options.GetReflection()->ListFields(options, &fields);
  std::vector<std::filesystem::path> files;
  for (const Option* field : fields) {
    if (NamesFile(*field)) files.emplace_back(TextOf(options, *field));
    if (field->cpp_type() != Option::CPPTYPE_MESSAGE) continue;
    std::ranges::copy(FilesOf(options.GetReflection()->GetMessage(options, field)),
                      std::back_inserter(files));
  }
  return files;
}

}  // namespace linkloop
