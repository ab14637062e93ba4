//! Agent hosts.
