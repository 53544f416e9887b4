#pragma once

#include <set>

#include "io/files.hpp"

namespace auricle::io {

/// Files in the making for a folder. They wait in a hidden subfolder, and then take the place of
/// older ones all at one instant, so that no failure or kill leaves a mixture.
///
/// One rename cannot replace several files, and the folder itself must stay: it may hold other
/// files, or be someone's working directory. So for a moment each name is a symbolic link through
/// one more link, `current`, and that is turned from the old files to the new.
class Staging {
 public:
  /// Paths of files, from the folder.
  using Names = std::set<Path>;

  /// Makes `folder` if need be, and completes or undoes what a killed process left under `name`.
  /// Refuses, naming `subject`, while another process or thread has that name.
  Staging(const Path& folder, std::string_view name, const Path& subject);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  /// Discards what was not published, and the folder if that was made for nothing.
  ~Staging();

  /// Where to write the files.
  [[nodiscard]] Path path() const { return home_ / "new"; }

  /// Flushes the files to the disk and puts them in the folder, and removes `obsolete` from it.
  void publish(const Names& obsolete = {}) const;

  /// Whether an entry of a folder is some staging's own.
  [[nodiscard]] static bool is_hidden(const Path& entry);

 private:
  void lock(const Path& subject);
  void release();
  void switch_over(const Names& fresh, const Names& obsolete) const;
  void settle() const;
  [[nodiscard]] Path link_text(const Path& name) const;
  [[nodiscard]] bool is_our_link(const Path& name) const;

  Path folder_;
  Path home_;
  bool made_folder_ = false;
  int lock_ = -1;
};

/// All that lies below `folder`, but for folders. Empty if there is no such folder.
[[nodiscard]] Staging::Names files_under(const Path& folder);

/// Whether anything has that name, even a broken link.
[[nodiscard]] bool is_taken(const Path& path);

}  // namespace auricle::io
