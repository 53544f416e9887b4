#include "core/threads.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>
#include <vector>

namespace auricle {

void with_threads(int threads, const std::function<void()>& job) {
  const int cores = tbb::info::default_concurrency();
  tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(job);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
#ifndef __SANITIZE_THREAD__
  tbb::parallel_for(std::size_t{0}, count, task);
#else
  // The sanitizer cannot see how a packaged oneTBB orders its tasks. It can see plain threads, and
  // with fixed shares no race hides because one thread happened to take every task.
  const std::size_t threads = std::min<std::size_t>(count, thread_count());
  const auto share = [&](std::size_t first) {
    for (std::size_t i = first; i < count; i += threads) task(i);
  };
  std::vector<std::future<void> > others;
  for (std::size_t t = 1; t < threads; ++t)
    others.push_back(std::async(std::launch::async, share, t));
  share(0);
  for (std::future<void>& other : others) other.get();
#endif
}

}  // namespace auricle
