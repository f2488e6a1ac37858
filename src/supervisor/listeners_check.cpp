#include <arpa/inet.h>

#include <functional>

#include "base/error.h"
#include "net/http/web_files.h"
#include "net/origin.h"
#include "net/tls/tls_identity.h"
#include "supervisor/listeners.h"

namespace ringside {
namespace {

[[noreturn]] void refuse_key(const Config::Listen& listen, const std::string& key, const std::string& fault) {
    const auto place = listen.places.find(key);
    throw Failure{(place != listen.places.end() ? place->second : "listen." + key) + ": " + fault};
}

void blame_key(const Config::Listen& listen, const std::string& key, const std::function<void()>& check) {
    try {
        check();
    } catch (const Failure& failure) {
        refuse_key(listen, key, failure.what());
    }
}

void check_certificate(const Config::Listen& listen) {
    if (listen.tls_certificate.empty()) refuse_key(listen, "tls_key", "needs the key \"tls_certificate\"");
    if (listen.tls_key.empty()) refuse_key(listen, "tls_certificate", "needs the key \"tls_key\"");
    TlsContext context;
    blame_key(listen, "tls_certificate", [&] {
        context = context_with_chain(read_pem(listen.tls_certificate));
        check_dates(*context);
    });
    blame_key(listen, "tls_key", [&] { use_key(*context, read_pem(listen.tls_key)); });
}

}  // namespace

void check_inherited(int socket, const Config::Listen& listen) {
    if (!listen.tls_certificate.empty() || listen.behind_proxy) return;
    sockaddr_storage bound{};
    socklen_t size = sizeof bound;
    if (::getsockname(socket, reinterpret_cast<sockaddr*>(&bound), &size) != 0)
        fail_with_errno("getsockname");
    if (origin_of(bound) != Origin::loopback) {
        throw Failure{
            "the socket unit listens beyond loopback, where logins would travel in the clear. Set "
            "listen.tls_certificate and tls_key, or listen.behind_proxy"};
    }
}

void check_listen(const Config::Listen& listen) {
    if (!listen.tls_certificate.empty() || !listen.tls_key.empty()) {
        check_certificate(listen);
    } else if (!listen.behind_proxy && !is_loopback(listen.address)) {
        refuse_key(listen, "address",
                   "is beyond loopback, where logins would travel in the clear. Set tls_certificate and "
                   "tls_key, or set behind_proxy = true if a proxy ends TLS");
    }
    if (listen.port != 0 && listen.websocket_port == listen.port)
        refuse_key(listen, "websocket_port", "is also the TCP port. Choose another");
    if (listen.web_root.empty()) return;
    if (!listen.websocket_port) refuse_key(listen, "web_root", "needs the key \"websocket_port\"");
    blame_key(listen, "web_root", [&] { const WebFiles files{listen.web_root}; });
}

}  // namespace ringside
