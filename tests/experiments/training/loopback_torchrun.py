"""torchrun with two processes that listen on 127.0.0.1 alone. The arguments are those of the program to launch."""

import os
import socket
import sys

from torch.distributed import TCPStore, run

if __name__ == "__main__":
    # torchrun's own store would listen on every interface. It shares one that this process already has on its port.
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    store = TCPStore("127.0.0.1", port, is_master=True, multi_tenant=True, master_listen_fd=listener.detach())
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    addresses = ["--master-addr=127.0.0.1", f"--master-port={port}", "--local-addr=127.0.0.1"]
    run.main(["--nnodes=1", "--nproc-per-node=2", *addresses, *sys.argv[1:]])
