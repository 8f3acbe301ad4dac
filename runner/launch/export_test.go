package launch

// KillTimeout lets a spec see a game survive without waiting for long.
var KillTimeout = &killTimeout
