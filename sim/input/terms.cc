#include "sim/input/terms.h"

#include <libstemmer.h>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <new>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {

struct Posts::Libraries {
  std::unique_ptr<icu::BreakIterator> words;
  const icu::Normalizer2* folding = nullptr;
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer = {nullptr, sb_stemmer_delete};
};

Posts::Posts(std::unique_ptr<Libraries> libraries) : libraries_(std::move(libraries)) {
  posts_.EndList();
}
Posts::Posts(Posts&&) noexcept = default;
Posts& Posts::operator=(Posts&&) noexcept = default;
Posts::~Posts() = default;

absl::StatusOr<Posts> Posts::In(const std::string& language) {
  auto libraries = std::make_unique<Libraries>();
  UErrorCode error = U_ZERO_ERROR;
  libraries->words.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
  libraries->folding = icu::Normalizer2::getNFKCCasefoldInstance(error);
  if (U_FAILURE(error)) return Invalid("ICU cannot load its rules for words: ", u_errorName(error));
  libraries->stemmer.reset(sb_stemmer_new(absl::AsciiStrToLower(language).c_str(), "UTF_8"));
  if (libraries->stemmer == nullptr && language != "none") {
    std::vector<std::string> known = {"none"};
    for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) known.emplace_back(*name);
    return UnknownName("language", language, known);
  }
  return Posts(std::move(libraries));
}

void Posts::Split(absl::string_view chunk) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString text = libraries_->folding->normalize(
      icu::UnicodeString::fromUTF8({chunk.data(), static_cast<int32_t>(chunk.size())}), error);
  icu::BreakIterator& words = *libraries_->words;
  words.setText(text);
  for (int32_t first = 0, end = 0; (end = words.next()) != icu::BreakIterator::DONE; first = end) {
    if (words.getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    std::string word;
    // Some versions of ICU keep an @ within a word.
    text.tempSubStringBetween(first + (text[first] == '@' ? 1 : 0), end).toUTF8String(word);
    if (sb_stemmer* const stemmer = libraries_->stemmer.get()) {
      const sb_symbol* const stem = sb_stemmer_stem(
          stemmer, reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
      if (stem == nullptr) throw std::bad_alloc();
      word.assign(stem, stem + sb_stemmer_length(stemmer));
    }
    if (!word.empty()) chunk_terms_.Add(terms_.try_emplace(word, terms_.size()).first->second);
  }
  chunk_terms_.EndList();
}

uint32_t Posts::Add(absl::string_view text) {
  const size_t before = posts_.entries();
  for (absl::string_view chunk : absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"))) {
    chunk = chunk.substr(0, std::min(chunk.find("http://"), chunk.find("https://")));
    const auto [known, is_new] = chunks_.try_emplace(chunk, chunk_terms_.lists());
    if (is_new) Split(chunk);
    for (const uint32_t term : chunk_terms_[known->second]) posts_.Add(term);
  }
  if (posts_.entries() == before) return 0;
  posts_.EndList();
  return posts_.lists() - 1;
}

Adjacency Posts::Finish() const {
  std::vector<std::pair<absl::string_view, uint32_t>> spellings(terms_.begin(), terms_.end());
  std::ranges::sort(spellings);
  std::vector<uint32_t> numbers(spellings.size());
  for (uint32_t number = 0; number < numbers.size(); ++number) {
    numbers[spellings[number].second] = number;
  }
  Adjacency posts;
  for (uint32_t post = 0; post < posts_.lists(); ++post) {
    for (const uint32_t term : posts_[post]) posts.Add(numbers[term]);
    posts.EndList();
  }
  return posts;
}

}  // namespace linkloop
