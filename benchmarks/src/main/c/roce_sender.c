/* roce_sender ADDRESS RATE SECONDS: sends RoCE SEND packets at a rate, or as near to it as it can. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

enum { ROCE_PORT = 4791, BATCH = 32, BTH_BYTES = 12, PAYLOAD_BYTES = 1024, ICRC_BYTES = 4 };
enum { SEND_ONLY = 4, QUEUE_PAIR = 17, PSN_MASK = 0xffffff };

static uint32_t packets[BATCH][(BTH_BYTES + PAYLOAD_BYTES + ICRC_BYTES) / sizeof(uint32_t)];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
  struct sockaddr_in peer = {.sin_family = AF_INET, .sin_port = htons(ROCE_PORT)};
  if (count != 4 || inet_pton(AF_INET, arguments[1], &peer.sin_addr) != 1) {
    fputs("usage: roce_sender ADDRESS RATE SECONDS\n", stderr);
    return 2;
  }
  double rate = atof(arguments[2]);
  double seconds = atof(arguments[3]);
  int out = socket(AF_INET, SOCK_DGRAM, 0);
  if (connect(out, (struct sockaddr *)&peer, sizeof peer) != 0) {
    perror("connect");
    return 1;
  }

  struct iovec vectors[BATCH];
  struct mmsghdr messages[BATCH];
  for (int i = 0; i < BATCH; i++) {
    packets[i][0] = htonl(SEND_ONLY << 24 | 0xffff);
    packets[i][1] = htonl(QUEUE_PAIR);
    vectors[i] = (struct iovec){.iov_base = packets[i], .iov_len = sizeof packets[i]};
    messages[i] = (struct mmsghdr){.msg_hdr = {.msg_iov = &vectors[i], .msg_iovlen = 1}};
  }

  long sent = 0;
  double start = now();
  for (double elapsed = 0; elapsed < seconds; elapsed = now() - start) {
    if (sent > elapsed * rate) {
      nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
      continue;
    }
    for (int i = 0; i < BATCH; i++) {
      packets[i][2] = htonl((sent + i) & PSN_MASK);
    }
    int taken = sendmmsg(out, messages, BATCH, 0);
    if (taken < 0) {
      perror("sendmmsg");
      return 1;
    }
    sent += taken;
  }
  printf("sent %ld\n", sent);
  return 0;
}
