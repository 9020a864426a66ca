/* The benchmarks' loops in C: a library for the JVM to call, and a program for uftrace to trace. */
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MESSAGE_BYTES = 64, BURST = 2000, BURSTS = 501, PAUSE_NANOS = 2000000 };

static struct ibv_cq *cq;
static struct ibv_qp *qp;
static struct ibv_sge buffer;
static struct ibv_send_wr request = {.sg_list = &buffer,
                                     .num_sge = 1,
                                     .opcode = IBV_WR_SEND,
                                     .send_flags = IBV_SEND_SIGNALED};

void loop_open(void) {
  static char message[MESSAGE_BYTES];
  struct ibv_context *context = ibv_open_device(ibv_get_device_list(NULL)[0]);
  cq = ibv_create_cq(context, 16, NULL, NULL, 0);
  struct ibv_qp_init_attr attributes = {.send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC};
  qp = ibv_create_qp(ibv_alloc_pd(context), &attributes);
  buffer = (struct ibv_sge){.addr = (uintptr_t)message, .length = sizeof message, .lkey = 1};
}

void loop_post(uint64_t first_id, int count) {
  struct ibv_send_wr *refused;
  for (int i = 0; i < count; i++) {
    request.wr_id = first_id + i;
    if (ibv_post_send(qp, &request, &refused) != 0) {
      abort();
    }
  }
}

/* Returns how many completions the polls gave. */
int loop_poll(int count) {
  struct ibv_wc completions[4];
  int polled = 0;
  for (int i = 0; i < count; i++) {
    polled += ibv_poll_cq(cq, 4, completions);
  }
  return polled;
}

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

/* Prints the mean nanoseconds of a post, in bursts like those of the class CallCost. */
int main(void) {
  loop_open();
  long spent = 0;
  for (int burst = 1; burst <= BURSTS; burst++) {
    long start = now();
    loop_post((uint64_t)burst << 32, BURST);
    long end = now();
    spent += end - start;
    while (now() - end < PAUSE_NANOS) {
    }
  }
  printf("nanos %f\n", (double)spent / BURSTS / BURST);
  return 0;
}
