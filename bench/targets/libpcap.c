/* Reads a capture file in pcap or pcapng format, and filters its packets. */
#include <pcap/pcap.h>
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char message[PCAP_ERRBUF_SIZE];
  FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
  pcap_t *capture = file ? pcap_fopen_offline(file, message) : NULL;
  if (!capture) {
    if (file)
      fclose(file);
    return 0;
  }
  struct bpf_program filter;
  int has_filter = pcap_compile(capture, &filter, "tcp port 80", 1, PCAP_NETMASK_UNKNOWN) == 0;
  struct pcap_pkthdr *header;
  const u_char *packet;
  while (pcap_next_ex(capture, &header, &packet) == 1)
    if (has_filter)
      pcap_offline_filter(&filter, header, packet);
  if (has_filter)
    pcap_freecode(&filter);
  pcap_close(capture);
  return 0;
}
