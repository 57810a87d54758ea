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
#include "core/draws.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {

struct Posts::Libraries {
  std::unique_ptr<icu::BreakIterator> words;
  const icu::Normalizer2* folding = nullptr;
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer = {nullptr, sb_stemmer_delete};
};

Posts::Posts(std::unique_ptr<Libraries> libraries) : libraries_(std::move(libraries)) {}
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

void Posts::Split(absl::string_view chunk, std::vector<uint64_t>& term_hashes) {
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
    if (word.empty()) continue;
    const auto [term, is_new] = terms_.try_emplace(word, terms_.size());
    if (is_new) term_hashes.push_back(HashText(word));
    chunk_terms_.Add(term->second);
  }
  chunk_terms_.EndList();
}

uint32_t Posts::Add(absl::string_view text, Texts& texts) {
  Adjacency& posts = texts.posts;
  const size_t before = posts.entries();
  for (absl::string_view chunk : absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"))) {
    chunk = chunk.substr(0, std::min(chunk.find("http://"), chunk.find("https://")));
    const auto [known, is_new] = chunks_.try_emplace(chunk, chunk_terms_.lists());
    if (is_new) Split(chunk, texts.term_hashes);
    for (const uint32_t term : chunk_terms_[known->second]) posts.Add(term);
  }
  if (posts.entries() == before) return 0;
  posts.EndList();
  return posts.lists() - 1;
}

std::string FoldedName(absl::string_view name) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* const folding = icu::Normalizer2::getNFKCCasefoldInstance(error);
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  if (U_SUCCESS(error))
    folding->normalizeUTF8(0, {name.data(), static_cast<int32_t>(name.size())}, sink, nullptr,
                           error);
  if (U_FAILURE(error))
    throw std::runtime_error(absl::StrCat("ICU cannot fold text: ", u_errorName(error)));
  return folded;
}

}  // namespace linkloop
