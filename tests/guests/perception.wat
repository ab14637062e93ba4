(type $event-record (record (field "type" string) (field "payload" string)))
(export $event "visual-event" (type $event-record))
(type $observation-record (record (field "events" (list $event)) (field "sleep" (option $sleep))))
(export $observation "observation" (type $observation-record))

(func (export "start") (param "inputs" string)
  (canon lift (core func $main "start") (memory $memory) (realloc $realloc)))
(func (export "observe") (param "frame" (list u8)) (result $observation)
  (canon lift (core func $main "call") (memory $memory) (realloc $realloc)))
