#include "translate/large_stack.hpp"

#include <cerrno>
#include <exception>
#include <system_error>

#include "translate/common/instructions.hpp"
#include "translate/common/source_text.hpp"

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace renderscale::translate {
namespace {

/// A stack of this size only reserves addresses. The system gives memory to just the part that is used.
constexpr unsigned kStackBytes = (sizeof(void*) == 4 ? 128U : 1024U) << 20;
constexpr unsigned kLeastStackBytes = 8U << 20;

struct StackJob {
  const std::function<void()>& work;
  std::exception_ptr thrown{};

  static void run(void* self) {
    auto& job = *static_cast<StackJob*>(self);
    try {
      job.work();
    } catch (...) {
      job.thrown = std::current_exception();
    }
  }
};

// std::thread can't be told a size for its stack. Both versions of runAndJoin() return an error number, or 0.
#ifdef _WIN32
unsigned __stdcall startStackJob(void* job) {
  StackJob::run(job);
  return 0;
}

int runAndJoin(StackJob& job, unsigned bytes) {
  auto* thread = reinterpret_cast<HANDLE>(
      _beginthreadex(nullptr, bytes, startStackJob, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (thread == nullptr) return errno;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return 0;
}
#else
void* startStackJob(void* job) {
  StackJob::run(job);
  return nullptr;
}

int runAndJoin(StackJob& job, unsigned bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, startStackJob, &job);
  pthread_attr_destroy(&attributes);
  return error != 0 ? error : pthread_join(thread, nullptr);
}
#endif

}  // namespace

Depth depthOf(std::string_view source) {
  constexpr size_t kShortSource = 4096;
  constexpr size_t kShortStatement = 512;
  // Includes and macros can make a short text long.
  if (source.size() > kShortSource || contains(source, "include") || contains(source, "define")) return Depth::Deep;
  for (size_t at = 0; at + kShortStatement < source.size(); at += kShortStatement)
    if (!contains(source.substr(at, kShortStatement), ";")) return Depth::Deep;
  return Depth::Shallow;
}

Depth depthOf(const Words& words) {
  constexpr size_t kFewBlocks = 128;
  size_t blocks = 0;
  forEachInstruction(words, [&](spv::Op opcode, Operands /*operands*/) { blocks += opcode == spv::OpLabel ? 1 : 0; });
  return blocks > kFewBlocks ? Depth::Deep : Depth::Shallow;
}

void runWithStack(Depth depth, const std::function<void()>& work) {
  if (depth == Depth::Shallow) return work();
  StackJob job{work};
  // A limit on the process's addresses may leave less room.
  int error = ENOMEM;
  for (unsigned bytes = kStackBytes; error != 0 && bytes >= kLeastStackBytes; bytes /= 4)
    error = runAndJoin(job, bytes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "can't start a thread for the compiler");
  if (job.thrown) std::rethrow_exception(job.thrown);
}

}  // namespace renderscale::translate
