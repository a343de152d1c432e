#include "sim/cores.h"

#include <pthread.h>
#include <sys/random.h>
#include <time.h>

enum { NANOSECONDS = 1000000000, NAP = NANOSECONDS / 1000 };

static struct worker {
    pthread_t thread;
    bool started;
    kb_work *work;
    void *job;
} workers[KB_CORES_MAX];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool woken;

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    worker->work(worker->job, (unsigned)(worker - workers));
    return NULL;
}

static void start_workers(unsigned count, kb_work *work, void *job)
{
    woken = false;
    for (struct worker *worker = workers + 1; worker < workers + count; worker++) {
        worker->work = work;
        worker->job = job;
        worker->started = pthread_create(&worker->thread, NULL, run_worker, worker) == 0;
    }
}

static bool sleep_until_woken(void)
{
    struct timespec end;

    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += (end.tv_nsec + NAP) / NANOSECONDS;
    end.tv_nsec = (end.tv_nsec + NAP) % NANOSECONDS;
    pthread_mutex_lock(&lock);
    while (!woken && pthread_cond_timedwait(&changed, &lock, &end) == 0) {
    }
    bool answer = woken;
    woken = false;
    pthread_mutex_unlock(&lock);
    return answer;
}

static void wake_first(void)
{
    pthread_mutex_lock(&lock);
    woken = true;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static void park_workers(unsigned count)
{
    for (struct worker *worker = workers + 1; worker < workers + count; worker++) {
        if (worker->started)
            pthread_join(worker->thread, NULL);
        worker->started = false;
    }
}

const struct kb_cores sim_cores = {start_workers, sleep_until_woken, wake_first, park_workers};

bool sim_entropy(uint8_t *bytes, uint32_t size)
{
    return getentropy(bytes, size) == 0;
}
