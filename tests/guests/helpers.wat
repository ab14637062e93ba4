;; What a test module's code can use. A text is two numbers: its address and its length.
(global $frame (mut i32) (i32.const 0))
(global $calls (mut i32) (i32.const 0))
(global $resumed (mut i32) (i32.const 0))

;; One of the frame's numbers, by its index in wit/deps/game/game.wit.
(func $number (param $index i32) (result f64)
  (f64.load (i32.add (global.get $frame) (i32.shl (local.get $index) (i32.const 3)))))

(func $whole (param $index i32) (result i32)
  (i32.trunc_f64_s (call $number (local.get $index))))

;; Whether the frame has an event of this type.
(func $saw (param $type i32) (param $length i32) (result i32) (local $row i32) (local $left i32)
  (local.set $row (i32.add (i32.const 29) (i32.add
    (i32.mul (i32.add (call $whole (i32.const 24)) (call $whole (i32.const 25))) (i32.const 4))
    (i32.mul (call $whole (i32.const 26)) (i32.const 5)))))
  (local.set $left (call $whole (i32.const 27)))
  (loop $next
    (if (i32.eqz (local.get $left)) (then (return (i32.const 0))))
    (call $name (call $whole (i32.add (local.get $row) (i32.const 1))) (i32.const 64))
    (local.set $row (i32.add (local.get $row) (i32.const 5)))
    (local.set $left (i32.sub (local.get $left) (i32.const 1)))
    (br_if $next (i32.eqz
      (call $same (i32.load (i32.const 68)) (i32.load (i32.const 72)) (local.get $type) (local.get $length)))))
  (i32.const 1))

(func $same (param $a i32) (param $length i32) (param $b i32) (param $b_length i32) (result i32)
  (if (i32.ne (local.get $length) (local.get $b_length)) (then (return (i32.const 0))))
  (loop $next
    (if (i32.eqz (local.get $length)) (then (return (i32.const 1))))
    (local.set $length (i32.sub (local.get $length) (i32.const 1)))
    (br_if $next (i32.eq
      (i32.load8_u (i32.add (local.get $a) (local.get $length)))
      (i32.load8_u (i32.add (local.get $b) (local.get $length))))))
  (i32.const 0))

(func $put (param $at i32) (param $text i32) (param $length i32)
  (i32.store (local.get $at) (local.get $text))
  (i32.store offset=4 (local.get $at) (local.get $length)))

;; Writes an option, which is none for an empty text.
(func $put_option (param $at i32) (param $text i32) (param $length i32)
  (i32.store (local.get $at) (i32.ne (local.get $length) (i32.const 0)))
  (call $put (i32.add (local.get $at) (i32.const 4)) (local.get $text) (local.get $length)))

;; Lengthens a list whose items are at $items, and gives the new item's address.
(func $push (param $list i32) (param $items i32) (param $size i32) (result i32) (local $count i32)
  (local.set $count (i32.load offset=4 (local.get $list)))
  (call $put (local.get $list) (local.get $items) (i32.add (local.get $count) (i32.const 1)))
  (i32.add (local.get $items) (i32.mul (local.get $count) (local.get $size))))

;; For a Behavior: kind, seat, x, y and text.
(func $act (param i32 i32 i32 f64 f64 i32 i32) (local $at i32)
  (local.set $at (call $push (i32.const 0) (i32.const 1024) (i32.const 72)))
  (call $put (local.get $at) (local.get 0) (local.get 1))
  (i32.store offset=8 (local.get $at) (local.get 2))
  (f64.store offset=16 (local.get $at) (local.get 3))
  (f64.store offset=24 (local.get $at) (local.get 4))
  (call $put_option (i32.add (local.get $at) (i32.const 32)) (local.get 5) (local.get 6)))

;; For a Behavior: status, reason and result.
(func $end (param i32 i32 i32 i32 i32 i32)
  (call $put_option (i32.const 8) (local.get 0) (local.get 1))
  (call $put_option (i32.const 20) (local.get 2) (local.get 3))
  (call $put_option (i32.const 32) (local.get 4) (local.get 5)))

;; For a Perception: type and payload.
(func $emit (param i32 i32 i32 i32) (local $at i32)
  (local.set $at (call $push (i32.const 0) (i32.const 1024) (i32.const 16)))
  (call $put (local.get $at) (local.get 0) (local.get 1))
  (call $put (i32.add (local.get $at) (i32.const 8)) (local.get 2) (local.get 3)))

;; For a Trigger: its Behavior's inputs.
(func $fire (param i32 i32)
  (call $put_option (i32.const 0) (local.get 0) (local.get 1)))

;; For the rest of the game, unless one of the next two is called as well.
(func $sleep
  (i32.store (i32.const {sleep_address}) (i32.const 1)))

(func $sleep_until (param $ms i32)
  (call $sleep)
  (i32.store offset=4 (i32.const {sleep_address}) (i32.const 1))
  (i32.store offset=8 (i32.const {sleep_address}) (local.get $ms)))

(func $wake_on (param i32 i32)
  (call $sleep)
  (call $put (call $push (i32.add (i32.const {sleep_address}) (i32.const 12)) (i32.const 128) (i32.const 8))
    (local.get 0) (local.get 1)))
