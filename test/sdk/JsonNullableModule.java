package org.openapitools.jackson.nullable;

/**
 * Stands in for a library that Debian does not package. The generated client registers this module
 * but has no field for it to handle: if it gained one, it would no longer compile here.
 */
public class JsonNullableModule extends com.fasterxml.jackson.databind.module.SimpleModule {}
