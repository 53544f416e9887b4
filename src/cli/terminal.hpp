#pragma once

#include <optional>

#include "core/progress.hpp"

namespace auricle::cli {

/// Shows progress as text, with the time left.
class Terminal {
 public:
  using Write = std::function<void(std::string_view text)>;

  /// An interactive terminal has one line that is redrawn. A log gets a line now and then.
  Terminal(Write write, bool interactive) : write_(std::move(write)), interactive_(interactive) {}
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_line(); }

  [[nodiscard]] Progress progress();

 private:
  void show(double done, std::string_view detail);
  void clear_line();

  /// The first report of the current stage of work, from which its speed is judged.
  struct Stage {
    double done;
    Stopwatch stopwatch;
  };

  Write write_;
  bool interactive_;
  bool line_shown_ = false;
  double last_done_ = 0;
  std::optional<Stage> stage_;
  Stopwatch since_shown_;
};

}  // namespace auricle::cli
