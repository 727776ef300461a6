// Loaded before perch under Wine.

// Wine takes PATH, TEMP and USERPROFILE from its registry, so each case's own are set here.
Object.assign(process.env, JSON.parse(process.env.CASE_ENV));
delete process.env.CASE_ENV;

// Wine 8 lacks the socket options for TCP keep-alive, and a connection that asks for it fails.
require("node:net").Socket.prototype.setKeepAlive = function () {
  return this;
};
