// The files that checkpoint.proto describes.

#ifndef LINKLOOP_SIM_RUN_CHECKPOINT_H_
#define LINKLOOP_SIM_RUN_CHECKPOINT_H_

#include <filesystem>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/state.h"
#include "proto/checkpoint.pb.h"

namespace linkloop {

using KeepState = absl::FunctionRef<void(State&)>;

// Replaces the file at one stroke, or leaves it if the state refuses to be saved.
absl::Status SaveCheckpoint(const std::filesystem::path& path, const proto::Checkpoint& head,
                            bool sync, KeepState keep);

// Reads it to the end, to see that it is whole.
absl::StatusOr<proto::Checkpoint> InspectCheckpoint(const std::filesystem::path& path);

absl::Status RestoreCheckpoint(const std::filesystem::path& path, KeepState keep);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_CHECKPOINT_H_
