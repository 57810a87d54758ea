#include "sim/input/feature_column.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/terms.h"

namespace linkloop {
namespace {

constexpr size_t kMostLevels = 64;  // The commonest of a column. The rest are like an empty cell.

// Marks between thousands must stand every three digits. A percentage is its number.
std::optional<double> ParseNumber(absl::string_view text, char point, char thousands) {
  text = absl::StripTrailingAsciiWhitespace(absl::StripSuffix(text, "%"));
  const absl::string_view whole = text.substr(0, text.find(point));
  const std::vector<absl::string_view> groups = absl::StrSplit(whole, thousands);
  const absl::string_view first = absl::StripPrefix(groups.front(), "-");
  const auto of_three = [](absl::string_view group) { return group.size() == 3; };
  if (groups.size() > 1 && (first.empty() || first.size() > 3 || first.front() == '0' ||
                            !std::all_of(groups.begin() + 1, groups.end(), of_three)))
    return std::nullopt;
  std::string plain = absl::StrJoin(groups, "");
  if (whole.size() < text.size()) absl::StrAppend(&plain, ".", text.substr(whole.size() + 1));
  double number = 0;
  return absl::SimpleAtod(plain, &number) && std::isfinite(number) ? std::optional(number)
                                                                   : std::nullopt;
}

}  // namespace

void FeatureColumn::Add(absl::string_view cell) {
  const auto [known, is_new] = numbers_.try_emplace(FoldedName(cell), counts_.size());
  if (is_new) counts_.push_back(0);
  ++counts_[known->second];
  cells_.push_back(known->second);
}

absl::Status FeatureColumn::Encode(proto::InputSummary::Features& summary) {
  std::vector<std::pair<std::string, uint32_t>> levels(numbers_.begin(), numbers_.end());
  std::erase_if(levels, [](const auto& level) { return level.second == kEmpty; });
  std::ranges::sort(levels);
  Reading reading = ReadNumbers(levels, '.', ',');
  if (Reading other = ReadNumbers(levels, ',', '.'); other.rows > reading.rows) {
    reading = std::move(other);
  } else if (other.rows == reading.rows && other.numbers != reading.numbers && !categorical_) {
    const uint32_t cell = std::ranges::mismatch(other.numbers, reading.numbers).in1->second;
    const std::string& text =
        std::ranges::find(levels, cell, &std::pair<std::string, uint32_t>::second)->first;
    if (semicolons || absl::StrContains(text, ',')) {
      return Invalid(
          "the column ", Quoted(name_), " has ", Quoted(text),
          ", which may or may not be a fraction; save it without marks between thousands");
    }
  }
  auto& [numbers, rows, word] = reading;
  places_.assign(counts_.size(), -1);
  values_.assign(counts_.size(), 1);
  if (!categorical_ && !word.empty() && 5 * rows > 4 * (cells_.size() - counts_[kEmpty])) {
    return Invalid("the column ", Quoted(name_), " has numbers, but also ", Quoted(word),
                   "; leave that cell empty, or name the column in --categorical");
  }
  if (categorical_ || !word.empty()) {
    EncodeLevels(std::move(levels), summary);
  } else if (!numbers.empty()) {
    EncodeNumbers(std::move(numbers), summary);
  }
  return absl::OkStatus();
}

FeatureColumn::Reading FeatureColumn::ReadNumbers(
    const std::vector<std::pair<std::string, uint32_t>>& levels, char point, char thousands) const {
  Reading reading;
  for (const auto& [text, cell] : levels) {
    if (const std::optional<double> number = ParseNumber(text, point, thousands)) {
      reading.numbers.emplace_back(*number, cell);
      reading.rows += counts_[cell];
    } else if (reading.word.empty()) {
      reading.word = text;
    }
  }
  return reading;
}

// A level of one user alone joins them to nobody.
void FeatureColumn::EncodeLevels(std::vector<std::pair<std::string, uint32_t>> levels,
                                 proto::InputSummary::Features& summary) {
  std::ranges::stable_sort(levels, std::greater(),
                           [&](const auto& level) { return counts_[level.second]; });
  while (width_ < std::min(levels.size(), kMostLevels) && counts_[levels[width_].second] > 1) {
    places_[levels[width_].second] = static_cast<int32_t>(width_);
    ++width_;
  }
  summary.set_categorical(summary.categorical() + 1);
  if (width_ < levels.size()) summary.add_cut(name_);
}

// A column beyond [-1, 1] would swamp flags and categories, and its tail would swamp the rest of
// it. So each of its numbers becomes the share of the column that is lower, ties counting half.
void FeatureColumn::EncodeNumbers(std::vector<std::pair<double, uint32_t>> numbers,
                                  proto::InputSummary::Features& summary) {
  std::ranges::sort(numbers);
  const bool ranked = numbers.front().first < -1 || numbers.back().first > 1;
  const auto filled = static_cast<double>(cells_.size() - counts_[kEmpty]);
  double lower = 0;
  double sum = 0;
  for (auto first = numbers.begin(); first != numbers.end();) {
    const auto end =
        std::find_if(first, numbers.end(), [&](auto other) { return other.first != first->first; });
    double count = 0;
    for (const auto& [number, index] : std::span(first, end)) count += counts_[index];
    const double value = ranked ? (lower + count / 2) / filled : first->first;
    for (; first != end; ++first) values_[first->second] = static_cast<float>(value);
    lower += count;
    sum += count * value;
  }
  values_[kEmpty] = static_cast<float>(sum / filled);
  std::ranges::fill(places_, 0);
  width_ = 1;
  summary.set_numeric(summary.numeric() + 1);
  if (ranked) summary.add_ranked(name_);
}

}  // namespace linkloop
