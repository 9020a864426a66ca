/* A library that is loaded late and unloaded again, as UCX's transports are. */
#include <infiniband/verbs.h>

int plugin_work(struct ibv_context *context) {
  return ibv_dealloc_pd(ibv_alloc_pd(context));
}
