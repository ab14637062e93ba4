(type $evaluation-record (record (field "fire" (option string)) (field "sleep" (option $sleep))))
(export $evaluation "evaluation" (type $evaluation-record))

(func (export "start") (param "inputs" string)
  (canon lift (core func $main "start") (memory $memory) (realloc $realloc)))
(func (export "evaluate") (param "frame" (list u8)) (result $evaluation)
  (canon lift (core func $main "call") (memory $memory) (realloc $realloc)))
