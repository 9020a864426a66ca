/*
 * A test double for libibverbs whose calls return at once. It shows what soft-RoCE cannot: a crash
 * inside a verb, and millions of calls on a JVM that is not emulated. For one thread.
 */
#include <infiniband/verbs.h>
#include <stdlib.h>

/* A send with this id, or a region of this length, crashes the process. */
enum { FATAL = 0xdead };

static struct ibv_device device = {.name = "instant0"};
static struct ibv_device *devices[] = {&device, NULL};
static struct ibv_wc pending;
static int is_pending;

static void crash_if_fatal(uint64_t value) {
  if (value == FATAL) {
    volatile int *volatile nowhere = NULL;
    *nowhere = 0;
  }
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad) {
  (void)bad;
  crash_if_fatal(wr->wr_id);
  pending = (struct ibv_wc){.wr_id = wr->wr_id, .qp_num = qp->qp_num};
  is_pending = 1;
  return 0;
}

static int poll_cq(struct ibv_cq *cq, int capacity, struct ibv_wc *wc) {
  (void)cq, (void)capacity;
  if (!is_pending) {
    return 0;
  }
  is_pending = 0;
  *wc = pending;
  return 1;
}

struct ibv_device **ibv_get_device_list(int *count) {
  (void)count;
  return devices;
}

void ibv_free_device_list(struct ibv_device **list) { (void)list; }

struct ibv_context *ibv_open_device(struct ibv_device *opened) {
  struct ibv_context *context = calloc(1, sizeof *context);
  context->device = opened;
  context->ops.post_send = post_send;
  context->ops.poll_cq = poll_cq;
  return context;
}

struct ibv_pd *ibv_alloc_pd(struct ibv_context *context) {
  struct ibv_pd *pd = calloc(1, sizeof *pd);
  pd->context = context;
  return pd;
}

struct ibv_mr *ibv_reg_mr_iova2(struct ibv_pd *pd, void *address, size_t length, uint64_t iova,
                                unsigned int access) {
  (void)iova, (void)access;
  crash_if_fatal(length);
  struct ibv_mr *mr = calloc(1, sizeof *mr);
  *mr = (struct ibv_mr){.pd = pd, .addr = address, .length = length, .lkey = 1, .rkey = 1};
  return mr;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int entries, void *cq_context,
                             struct ibv_comp_channel *channel, int vector) {
  (void)cq_context, (void)channel, (void)vector;
  struct ibv_cq *cq = calloc(1, sizeof *cq);
  cq->context = context;
  cq->cqe = entries;
  return cq;
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attributes) {
  (void)attributes;
  struct ibv_qp *qp = calloc(1, sizeof *qp);
  qp->context = pd->context;
  qp->qp_num = 17;
  return qp;
}
