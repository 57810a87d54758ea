#ifndef LINKLOOP_CORE_USER_IDS_H_
#define LINKLOOP_CORE_USER_IDS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/graph/batch.h"

namespace linkloop {

// The ids of users, by number.
class UserIds {
 public:
  uint32_t size() const { return static_cast<uint32_t>(ends_.size() - 1); }

  absl::string_view operator[](UserId user) const {
    return {text_.data() + ends_[user], ends_[user + 1] - ends_[user]};
  }

  void Append(absl::string_view id) {
    text_.append(id.data(), id.size());
    ends_.push_back(text_.size());
  }

  void Clear() {
    text_.clear();
    ends_.resize(1);
  }

 private:
  std::string text_;
  std::vector<size_t> ends_ = {0};
};

// The handles of users, by number. It takes no room until one of them has a handle.
class Handles {
 public:
  bool any() const { return handles_.size() > 0; }

  // Empty if they have none.
  absl::string_view operator[](UserId user) const {
    return user < handles_.size() ? handles_[user] : "";
  }

  // For a user beyond those set so far.
  void Set(UserId user, absl::string_view handle) {
    if (handle.empty()) return;
    while (handles_.size() < user) handles_.Append("");
    handles_.Append(handle);
  }

 private:
  UserIds handles_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_USER_IDS_H_
