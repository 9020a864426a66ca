/*
 * A JNI library that calls the test double in every way that could endanger a process whose calls
 * are hooked. Its receives have the id that Java gives, so a test can count each scene's.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define METHOD(type, name, ...)                                                                    \
  JNIEXPORT type JNICALL Java_io_verbscope_lab_apps_NativeUser_##name(                             \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass class, ##__VA_ARGS__)

enum { WORKERS = 3, SMALL_STACK = 64 << 10 };

static struct ibv_context *context;
static struct ibv_qp *qp;
static struct ibv_cq *cq;
static int event_pipe[2];
static pthread_t workers[WORKERS + 1];
static atomic_bool working, has_worked;
static atomic_int wrong_results;

int user_post(long id) {
  struct ibv_recv_wr *bad, receive = {.wr_id = id};
  return ibv_post_recv(qp, &receive, &bad);
}

static void *post_once(void *id) {
  wrong_results += user_post((long)id) != 0;
  return NULL;
}

static void *await_event(void *unused) {
  struct ibv_async_event event;
  wrong_results += ibv_get_async_event(context, &event) != 0;
  return unused;
}

static void *work(void *id) {
  while (working) {
    wrong_results += user_post((long)id) != 0 || ibv_dealloc_pd(ibv_alloc_pd(context)) != 0;
    has_worked = true;
    usleep(200);
  }
  return NULL;
}

static void *post_until_cancelled(void *id) {
  for (;;) {
    post_once(id);
    pthread_testcancel();
  }
  return NULL;
}

static void *post_with_signals_blocked(void *id) {
  sigset_t mask;
  sigfillset(&mask);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  pthread_setname_np(pthread_self(), "worker");
  post_once(id);
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  wrong_results += !sigismember(&mask, SIGTERM);
  return NULL;
}

METHOD(void, open) {
  context = ibv_open_device(ibv_get_device_list(NULL)[0]);
  /* What a late attach knows a context by. */
  context->cmd_fd = open("uverbs0", O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  wrong_results += pipe(event_pipe) != 0;
  context->async_fd = event_pipe[0];
  cq = ibv_create_cq(context, 16, NULL, NULL, 0);
  struct ibv_qp_init_attr attributes = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC};
  qp = ibv_create_qp(ibv_alloc_pd(context), &attributes);
}

METHOD(jint, wrongResults) { return wrong_results; }

METHOD(void, post, jlong id) { post_once((void *)id); }

METHOD(void, watchErrno, jlong id) {
  struct ibv_send_wr *bad, send = {.wr_id = id, .send_flags = IBV_SEND_SIGNALED};
  struct ibv_wc completion;
  errno = EXDEV;
  struct ibv_pd *pd = ibv_alloc_pd(context);
  wrong_results += ibv_post_send(qp, &send, &bad) != 0 || ibv_poll_cq(cq, 1, &completion) != 1 ||
                   ibv_poll_cq(cq, 1, &completion) != 0 || errno != EXDEV;
  pd->handle = EBUSY;
  wrong_results += ibv_dealloc_pd(pd) != EBUSY || errno != EBUSY;
  pd->handle = 0;
  wrong_results += ibv_dealloc_pd(pd) != 0 || errno != EBUSY;
}

METHOD(void, postOnNewThread, jlong id, jboolean has_small_stack) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (has_small_stack) {
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
  }
  pthread_create(&thread, &attributes, post_with_signals_blocked, (void *)id);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

METHOD(void, cancelThreads, jlong id, jint after_micros) {
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, await_event, NULL);
  pthread_create(&threads[1], NULL, post_until_cancelled, (void *)id);
  usleep(after_micros);
  for (int i = 0; i < 2; i++) {
    void *result;
    pthread_cancel(threads[i]);
    pthread_join(threads[i], &result);
    wrong_results += result != PTHREAD_CANCELED;
  }
}

METHOD(void, postInCriticalRegion, jlong id, jbyteArray array) {
  void *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  post_once((void *)id);
  (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
}

METHOD(void, throwAndThenPost, jlong id, jthrowable exception) {
  (*env)->Throw(env, exception);
  post_once((void *)id);
}

METHOD(void, usePlugin, jstring name) {
  const char *path = (*env)->GetStringUTFChars(env, name, NULL);
  void *library = dlopen(path, RTLD_LAZY);
  int (*plugin_work)(struct ibv_context *) = dlsym(library, "plugin_work");
  wrong_results += plugin_work(context) != 0 || dlclose(library) != 0;
  (*env)->ReleaseStringUTFChars(env, name, path);
}

METHOD(void, postInForkedChild, jlong id) {
  int status = -1;
  pid_t child = fork();
  if (child == 0) {
    _exit(user_post(id));
  }
  waitpid(child, &status, 0);
  wrong_results += status != 0;
}

/* Some threads call verbs in a loop, and one is blocked in a verb. */
METHOD(void, startWorkers, jlong id) {
  working = true;
  has_worked = false;
  for (int i = 0; i <= WORKERS; i++) {
    pthread_create(&workers[i], NULL, i < WORKERS ? work : await_event, (void *)id);
  }
  while (!has_worked) {
    usleep(200);
  }
}

static void stop_workers(void) {
  working = false;
  wrong_results += write(event_pipe[1], "", 1) != 1;
  for (int i = 0; i <= WORKERS; i++) {
    pthread_join(workers[i], NULL);
  }
}

METHOD(void, stopWorkers) { stop_workers(); }

METHOD(void, exit, jint status) { exit(status); }

/* As UCX does, when the JVM has ended or is ending. */
__attribute__((destructor)) static void clean_up(void) {
  if (working) {
    stop_workers();
    wrong_results += user_post(0) != 0 || ibv_dealloc_pd(ibv_alloc_pd(context)) != 0;
    printf("cleaned up\t%d\n", wrong_results);
  }
}
