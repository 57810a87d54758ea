// Text as terms: its words by Unicode's rules (ICU), in one letter case, and stemmed (Snowball).
// Web addresses are left out, and #word and @word are the word.

#ifndef LINKLOOP_SIM_INPUT_TERMS_H_
#define LINKLOOP_SIM_INPUT_TERMS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/graph/adjacency.h"
#include "sim/input/event_log.h"

namespace linkloop {

// One spelling for all that differ only in letter case, width, or how an accent is encoded.
std::string FoldedName(absl::string_view name);

// Splits texts, and numbers them from 1.
class Posts {
 public:
  // `language` is one of Snowball's, or "none" for no stemming.
  static absl::StatusOr<Posts> In(const std::string& language);

  Posts(Posts&&) noexcept;
  Posts& operator=(Posts&&) noexcept;
  ~Posts();

  // Adds it to `texts`, which must be the same each time. Returns its number, or 0 if it has no
  // term.
  uint32_t Add(absl::string_view text, Texts& texts);

 private:
  struct Libraries;

  explicit Posts(std::unique_ptr<Libraries> libraries);
  void Split(absl::string_view chunk, std::vector<uint64_t>& term_hashes);

  std::unique_ptr<Libraries> libraries_;
  absl::flat_hash_map<std::string, uint32_t> terms_;
  // Runs of text between blanks repeat, so each is split once.
  absl::flat_hash_map<std::string, uint32_t> chunks_;
  Adjacency chunk_terms_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TERMS_H_
