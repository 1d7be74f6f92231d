# The layers from the bottom up. Each may use only those before it.
foreach(layer graph schema formats analyze rewrite translate execute convert support fix layout render migrate report jobs)
    add_subdirectory(${layer})
endforeach()
