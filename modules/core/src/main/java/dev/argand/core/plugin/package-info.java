/** The services that extend Argand, their options, and the registry that finds them by name. */
package dev.argand.core.plugin;
