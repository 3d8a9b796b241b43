#include "core/platform/cores.h"

#ifdef __linux__
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace shears {

std::shared_ptr<void> stayOnCore([[maybe_unused]] int position)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return nullptr;
    }
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed) && position-- == 0) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(core, &one);
            // A failure only costs time.
            sched_setaffinity(0, sizeof one, &one);
            // glibc 2.28 has no function for this call.
            return {nullptr, [allowed, thread = static_cast<pid_t>(syscall(SYS_gettid))](void*) {
                        sched_setaffinity(thread, sizeof allowed, &allowed);
                    }};
        }
    }
#endif
    return nullptr;
}

} // namespace shears
