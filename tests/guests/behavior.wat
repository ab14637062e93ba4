(type $action-record (record
  (field "kind" string) (field "seat" u32) (field "x" f64) (field "y" f64)
  (field "text" (option string)) (field "thinking" (option string)) (field "options" (option string))))
(export $action "action" (type $action-record))
(type $outcome-record (record
  (field "status" string) (field "reason" (option string)) (field "result" (option string))))
(export $outcome "outcome" (type $outcome-record))
(type $decision-record (record
  (field "actions" (list $action)) (field "outcome" (option $outcome)) (field "sleep" (option $sleep))))
(export $decision "decision" (type $decision-record))

(func (export "start") (param "inputs" string) (param "layer" string)
  (canon lift (core func $main "start-in-layer") (memory $memory) (realloc $realloc)))
(func (export "decide") (param "frame" (list u8)) (param "resumed" bool) (result $decision)
  (canon lift (core func $main "call-resumed") (memory $memory) (realloc $realloc)))
