;; The parts of WASI 0.2 that the tests call, as a toolchain would import them.
(import "wasi:io/poll@{version}" (instance $poll
  (export "pollable" (type $pollable (sub resource)))
  (export "[method]pollable.block" (func (param "self" (borrow $pollable))))))
(alias export $poll "pollable" (type $pollable))
(import "wasi:clocks/monotonic-clock@{version}" (instance $clock
  (export "now" (func (result u64)))
  (export "subscribe-duration" (func (param "when" u64) (result (own $pollable))))
  (export "subscribe-instant" (func (param "when" u64) (result (own $pollable))))))
(import "wasi:clocks/wall-clock@{version}" (instance $calendar
  (type $record (record (field "seconds" u64) (field "nanoseconds" u32)))
  (export "datetime" (type $datetime (eq $record)))
  (export "now" (func (result $datetime)))))
(import "wasi:random/random@{version}" (instance $entropy
  (export "get-random-bytes" (func (param "len" u64) (result (list u8))))
  (export "get-random-u64" (func (result u64)))))

(import "wasi:io/error@{version}" (instance $errors (export "error" (type (sub resource)))))
(alias export $errors "error" (type $error))
(import "wasi:io/streams@{version}" (instance $streams
  (export "output-stream" (type $stream (sub resource)))
  (type $variant (variant (case "last-operation-failed" (own $error)) (case "closed")))
  (export "stream-error" (type $stream-error (eq $variant)))
  (export "[method]output-stream.write"
    (func (param "self" (borrow $stream)) (param "contents" (list u8)) (result (result (error $stream-error)))))
  (export "[method]output-stream.write-zeroes"
    (func (param "self" (borrow $stream)) (param "len" u64) (result (result (error $stream-error)))))
  (export "[method]output-stream.blocking-write-and-flush"
    (func (param "self" (borrow $stream)) (param "contents" (list u8)) (result (result (error $stream-error)))))))
(alias export $streams "output-stream" (type $stream))
(import "wasi:cli/stdout@{version}" (instance $out (export "get-stdout" (func (result (own $stream))))))
(import "wasi:cli/stderr@{version}" (instance $err (export "get-stderr" (func (result (own $stream))))))
(import "wasi:cli/exit@{version}" (instance $exiting (export "exit" (func (param "status" (result))))))
(import "wasi:cli/environment@{version}" (instance $environment
  (export "get-environment" (func (result (list (tuple string string)))))
  (export "get-arguments" (func (result (list string))))))

(import "wasi:filesystem/types@{version}" (instance $files (export "descriptor" (type (sub resource)))))
(alias export $files "descriptor" (type $descriptor))
(import "wasi:filesystem/preopens@{version}" (instance $preopens
  (export "get-directories" (func (result (list (tuple (own $descriptor) string)))))))

(import "wasi:sockets/network@{version}" (instance $networks
  (export "network" (type (sub resource)))
  (type $codes (enum "unknown" "access-denied" "not-supported" "invalid-argument" "out-of-memory" "timeout"
    "concurrency-conflict" "not-in-progress" "would-block" "invalid-state" "new-socket-limit"
    "address-not-bindable" "address-in-use" "remote-unreachable" "connection-refused" "connection-reset"
    "connection-aborted" "datagram-too-large" "name-unresolvable" "temporary-resolver-failure"
    "permanent-resolver-failure"))
  (export "error-code" (type (eq $codes)))
  (type $families (enum "ipv4" "ipv6"))
  (export "ip-address-family" (type (eq $families)))
  (type $v4-record (record (field "port" u16) (field "address" (tuple u8 u8 u8 u8))))
  (export "ipv4-socket-address" (type $v4 (eq $v4-record)))
  (type $v6-record (record (field "port" u16) (field "flow-info" u32)
    (field "address" (tuple u16 u16 u16 u16 u16 u16 u16 u16)) (field "scope-id" u32)))
  (export "ipv6-socket-address" (type $v6 (eq $v6-record)))
  (type $either (variant (case "ipv4" $v4) (case "ipv6" $v6)))
  (export "ip-socket-address" (type (eq $either)))))
(alias export $networks "network" (type $network))
(alias export $networks "error-code" (type $code))
(alias export $networks "ip-address-family" (type $family))
(alias export $networks "ip-socket-address" (type $address))
(import "wasi:sockets/instance-network@{version}" (instance $instance-network
  (export "instance-network" (func (result (own $network))))))
(import "wasi:sockets/tcp@{version}" (instance $tcp
  (export "tcp-socket" (type $socket (sub resource)))
  (export "[method]tcp-socket.start-connect"
    (func (param "self" (borrow $socket)) (param "network" (borrow $network)) (param "remote-address" $address)
      (result (result (error $code)))))))
(alias export $tcp "tcp-socket" (type $tcp-socket))
(import "wasi:sockets/tcp-create-socket@{version}" (instance $tcp-create
  (export "create-tcp-socket"
    (func (param "address-family" $family) (result (result (own $tcp-socket) (error $code)))))))
(import "wasi:sockets/udp@{version}" (instance $udp (export "udp-socket" (type (sub resource)))))
(alias export $udp "udp-socket" (type $udp-socket))
(import "wasi:sockets/udp-create-socket@{version}" (instance $udp-create
  (export "create-udp-socket"
    (func (param "address-family" $family) (result (result (own $udp-socket) (error $code)))))))
