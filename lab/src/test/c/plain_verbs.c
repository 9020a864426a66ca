/*
 * A verbs program as C programmers write them: two queue pairs, on rxe0 and rxe1, of which one reads
 * a region that the other has freed. NativeTour.java has the same job on the shim.
 */
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH = 4, BYTES = 4096, PSN = 0xffffff, GID_INDEX = 1 };
enum { REMOTE = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC };

static struct end {
  struct ibv_context *context;
  struct ibv_pd *pd;
  struct ibv_cq *cq;
  struct ibv_srq *srq;
  struct ibv_qp *qp;
  struct ibv_mr *mr;
  char memory[BYTES], lent[256];
} near, far;

#define CHECK(condition)                                                                           \
  if (!(condition)) {                                                                              \
    perror(#condition);                                                                            \
    abort();                                                                                       \
  }

static void open_end(struct end *end, const char *name, int shares_receives) {
  struct ibv_device **devices = ibv_get_device_list(NULL);
  for (int i = 0; devices[i] != NULL; i++) {
    if (strcmp(ibv_get_device_name(devices[i]), name) == 0) {
      end->context = ibv_open_device(devices[i]);
    }
  }
  ibv_free_device_list(devices);
  CHECK(end->context)
  CHECK(end->pd = ibv_alloc_pd(end->context))
  CHECK(end->cq = ibv_create_cq(end->context, 64, NULL, NULL, 0))
  if (shares_receives) {
    CHECK(end->srq = ibv_create_srq(end->pd, &(struct ibv_srq_init_attr){.attr = {DEPTH, 1, 0}}))
  }
  struct ibv_qp_init_attr attributes = {.send_cq = end->cq, .recv_cq = end->cq, .srq = end->srq,
                                        .qp_type = IBV_QPT_RC, .cap = {DEPTH, DEPTH, 2, 2, 0}};
  CHECK(end->qp = ibv_create_qp(end->pd, &attributes))
  int access = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND | REMOTE;
  CHECK(end->mr = ibv_reg_mr(end->pd, end->memory, BYTES, access))
}

static void connect_end(struct end *end, struct end *peer) {
  struct ibv_qp_attr attr = {
      .port_num = 1, .qp_access_flags = REMOTE, .path_mtu = IBV_MTU_1024,
      .dest_qp_num = peer->qp->qp_num, .rq_psn = PSN, .sq_psn = PSN, .max_dest_rd_atomic = 1,
      .max_rd_atomic = 1, .min_rnr_timer = 12, .timeout = 20, .retry_cnt = 7, .rnr_retry = 7,
      .ah_attr = {.is_global = 1, .port_num = 1, .grh = {.sgid_index = GID_INDEX, .hop_limit = 64}}};
  CHECK(!ibv_query_gid(peer->context, 1, GID_INDEX, &attr.ah_attr.grh.dgid))
  attr.qp_state = IBV_QPS_INIT;
  CHECK(!ibv_modify_qp(end->qp, &attr,
                       IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS))
  attr.qp_state = IBV_QPS_RTR;
  CHECK(!ibv_modify_qp(end->qp, &attr,
                       IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                           IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER))
  attr.qp_state = IBV_QPS_RTS;
  CHECK(!ibv_modify_qp(end->qp, &attr,
                       IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                           IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC))
}

static int await(struct end *end) {
  struct ibv_wc completion;
  while (ibv_poll_cq(end->cq, 1, &completion) == 0) {
  }
  return completion.status;
}

/* Returns the completion's status. */
static int request(uint64_t id, enum ibv_wr_opcode opcode, void *remote, uint32_t rkey) {
  struct ibv_sge entry = {(uintptr_t)near.memory, 8, near.mr->lkey};
  struct ibv_send_wr *bad, send = {.wr_id = id, .sg_list = &entry, .num_sge = 1, .opcode = opcode,
                                   .send_flags = IBV_SEND_SIGNALED,
                                   .wr.rdma = {(uintptr_t)remote, rkey}};
  CHECK(!ibv_post_send(near.qp, &send, &bad))
  return await(&near);
}

static void close_end(struct end *end) {
  CHECK(!ibv_destroy_qp(end->qp) && !ibv_dereg_mr(end->mr) && !ibv_destroy_cq(end->cq))
  CHECK(!end->srq || !ibv_destroy_srq(end->srq))
  CHECK(!ibv_dealloc_pd(end->pd) && !ibv_close_device(end->context))
}

static int connect_ends(int shares_receives) {
  open_end(&near, "rxe0", 0);
  open_end(&far, "rxe1", shares_receives);
  connect_end(&near, &far);
  connect_end(&far, &near);
  return 0;
}

int plain_connect(void) { return connect_ends(0); }

int plain_connect_sharing(void) { return connect_ends(1); }

/* Calls nothing that has a symbol. */
int plain_transfer(void) {
  struct ibv_sge entry = {(uintptr_t)far.memory, 64, far.mr->lkey};
  struct ibv_recv_wr *bad, receive = {.wr_id = 1, .sg_list = &entry, .num_sge = 1};
  CHECK(!(far.srq ? ibv_post_srq_recv(far.srq, &receive, &bad)
                  : ibv_post_recv(far.qp, &receive, &bad)))
  return request(2, IBV_WR_SEND, NULL, 0) || await(&far) ||
         request(3, IBV_WR_RDMA_WRITE, far.memory, far.mr->rkey);
}

/* Returns the status of the read that fails. */
int plain_read_what_was_freed(void) {
  struct ibv_mr *lent = ibv_reg_mr(far.pd, far.lent, sizeof far.lent, IBV_ACCESS_REMOTE_READ);
  uint32_t rkey = lent->rkey;
  CHECK(!request(4, IBV_WR_RDMA_READ, far.lent, rkey) && !ibv_dereg_mr(lent))
  int status = request(5, IBV_WR_RDMA_READ, far.lent, rkey);
  CHECK(request(6, IBV_WR_RDMA_WRITE, far.memory, far.mr->rkey) == IBV_WC_WR_FLUSH_ERR)
  return status;
}

/* Empties the shared queue, and returns the type of the event that this raises. */
int plain_read_async_event(void) {
  struct ibv_async_event event;
  CHECK(!ibv_modify_srq(far.srq, &(struct ibv_srq_attr){.srq_limit = 2}, IBV_SRQ_LIMIT))
  CHECK(!plain_transfer())
  CHECK(!ibv_get_async_event(far.context, &event))
  ibv_ack_async_event(&event);
  return event.event_type;
}

int plain_close(void) {
  close_end(&near);
  close_end(&far);
  return 0;
}
