/** JUnit contracts that every plugin must pass, and helpers for tests of one's own. */
package dev.argand.testkit;
