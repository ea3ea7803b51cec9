"""Time every public function of lecture_lib, at three sizes, beside its fastest peer."""
