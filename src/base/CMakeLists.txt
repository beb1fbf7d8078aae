byway_module(base USES dep::jansson dep::md dep::xxhash Threads::Threads m)
