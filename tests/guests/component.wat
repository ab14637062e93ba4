;; The frame of every test module. tests/support/guest.rs fills in the names in braces.
;;
;; Its one MiB of memory holds: at 0, what a call returns; at 64, what the host returns; at 128, the
;; events to wake on; at 1024, the Actions or events; at 8192, the texts; and a heap in the upper half.
(component
  (import "clawclaw:game/read@1.0.0" (instance $read
    (export "name" (func (param "symbol" u32) (result (option string))))
    (export "walking-distance"
      (func (param "from-x" f64) (param "from-y" f64) (param "to-x" f64) (param "to-y" f64) (result (option f64))))
    (type $point-record (record (field "x" f64) (field "y" f64)))
    (export "point" (type $point (eq $point-record)))
    (export "route"
      (func (param "from-x" f64) (param "from-y" f64) (param "to-x" f64) (param "to-y" f64) (result (option (list $point)))))
    (export "line-of-sight"
      (func (param "from-x" f64) (param "from-y" f64) (param "to-x" f64) (param "to-y" f64) (result bool)))
    (export "room-at" (func (param "x" f64) (param "y" f64) (result (option u32))))
    (export "rule" (func (param "name" string) (result (option f64))))
    (export "event-payload" (func (param "id" u32) (result (option string))))
    (export "now-ms" (func (result u32)))
    (export "random" (func (result f64)))))
  (import "clawclaw:game/notes@1.0.0" (instance $notes
    (export "log" (func (param "level" string) (param "message" string)))
    (type $point-record (record (field "x" f64) (field "y" f64)))
    (export "point" (type $point (eq $point-record)))
    (export "mark" (func (param "shape" string) (param "points" (list $point)) (param "label" string)))
    (export "store-get" (func (param "key" string) (result (option string))))
    (export "store-set" (func (param "key" string) (param "value" (option string)) (result bool)))
    (export "abort" (func (param "cause" string) (param "message" string) (param "at" (option string))))))

  (core module $libc
    (memory (export "memory") 16)
    (global $used (export "used") (mut i32) (i32.const 0))
    (func (export "realloc") (param i32 i32 i32) (param $size i32) (result i32)
      (i32.add (i32.const 0x80000) (global.get $used))
      (global.set $used
        (i32.and (i32.add (global.get $used) (i32.add (local.get $size) (i32.const 7))) (i32.const -8)))))
  (core instance $libc (instantiate $libc))
  (alias core export $libc "memory" (core memory $memory))
  (alias core export $libc "realloc" (core func $realloc))
  {component}

  (core module $main
    (import "libc" "memory" (memory 16))
    (import "libc" "used" (global $heap_used (mut i32)))
    {core_imports}
    {helpers}
    {definitions}
    {texts}
    (func $start (export "start") (param i32 i32) (local $turns i32) (local $a i32) (local $b i32)
      {start})
    (func (export "start-in-layer") (param i32 i32 i32 i32)
      (call $start (local.get 0) (local.get 1)))
    (func $call (export "call") (param i32 i32) (result i32) (local $turns i32) (local $a i32) (local $b i32)
      (global.set $frame (local.get 0))
      (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
      (memory.fill (i32.const 0) (i32.const 0) (i32.const 64))
      {call}
      (global.set $heap_used (i32.const 0))
      (i32.const 0))
    (func (export "call-resumed") (param i32 i32 i32) (result i32)
      (global.set $resumed (local.get 2))
      (call $call (local.get 0) (local.get 1))))
  (core instance $main (instantiate $main
    (with "libc" (instance $libc))
    (with "host" (instance {core_arguments}))))

  (type $sleep-record (record (field "until-ms" (option u32)) (field "events" (list string))))
  (export $sleep "sleep" (type $sleep-record))
  {world})
