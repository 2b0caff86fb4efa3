/* Reads a pom.xml: its parents, properties, modules, folders and dependencies, but no profiles or plug-ins.
 */
#include "replay/program/files.h"
#include "replay/program/project.h"

enum { MOST_EXPANSIONS = 32, LONGEST_VALUE = 4096 };

struct Pom {
    const Xml *root;
    const Pom *parent;
    const char *folder;
};

/* ---- Values ---- */

/* In it or in its parents. */
static const char *inherited(const Pom *pom, const char *path) {
    for (; pom; pom = pom->parent)
        if (xml_text(pom->root, path)) return xml_text(pom->root, path);
    return NULL;
}

static const char *property(const Pom *pom, const char *name) {
    if (g_str_equal(name, "basedir") || g_str_equal(name, "project.basedir")) return pom->folder;
    if (g_str_equal(name, "user.home")) return g_get_home_dir();
    g_autofree char *path = g_strconcat("properties/", name, NULL);
    if (inherited(pom, path) || !g_str_has_prefix(name, "project.")) return inherited(pom, path);
    g_autofree char *own = g_strdelimit(g_strdup(name + strlen("project.")), ".", '/');
    g_autofree char *parents = g_strconcat("parent/", own, NULL);
    return xml_text(pom->root, own) ? xml_text(pom->root, own) : xml_text(pom->root, parents);
}

/* Replaces each ${name} that is known. Takes NULL too. */
static const char *expand(Libraries *libraries, const Pom *pom, const char *text) {
    if (!text || !strchr(text, '$')) return text;
    g_autoptr(GString) value = g_string_new(text);
    for (int round = 0; round < MOST_EXPANSIONS && value->len < LONGEST_VALUE; round++) {
        const char *start = strstr(value->str, "${"), *end = start ? strchr(start, '}') : NULL;
        g_autofree char *name = end ? g_strndup(start + 2, (size_t)(end - start - 2)) : NULL;
        const char *meaning = name ? property(pom, name) : NULL;
        if (!meaning) break;
        gssize at = start - value->str;
        g_string_insert(g_string_erase(value, at, end + 1 - start), at, meaning);
    }
    return arena_strdup(&libraries->arena, value->str);
}

static bool says(const Xml *element, const char *path, const char *text) {
    return g_strcmp0(xml_text(element, path), text) == 0;
}

/* NULL if it names no artifact. */
static Dependency *dependency_of(Libraries *libraries, const Pom *pom, const Xml *element) {
    Dependency dependency = {expand(libraries, pom, xml_text(element, "groupId")),
                             expand(libraries, pom, xml_text(element, "artifactId")),
                             expand(libraries, pom, xml_text(element, "version")),
                             expand(libraries, pom, xml_text(element, "classifier")),
                             .is_for_tests = says(element, "scope", "test"),
                             .is_pom = says(element, "type", "pom"),
                             .exclusions = xml_first_in(element, "exclusions")};
    return dependency.group && dependency.artifact
               ? arena_copy(&libraries->arena, &dependency, sizeof dependency)
               : NULL;
}

/* ---- Poms ---- */

static const Pom *find_parent(Libraries *libraries, const Pom *pom) {
    const Xml *element = xml_find(pom->root, "parent");
    const Dependency *parent = element ? dependency_of(libraries, pom, element) : NULL;
    if (!parent) return NULL;
    const char *relative = xml_text(element, "relativePath");
    g_autofree char *place = g_canonicalize_filename(relative ? relative : "..", pom->folder);
    g_autofree char *path = g_build_filename(place, files_is_folder(place) ? "pom.xml" : NULL, NULL);
    g_auto(Error) error = {0};
    const Pom *near = pom_read(libraries, path, &error);
    return near && says(near->root, "artifactId", parent->artifact) ? near
                                                                    : libraries_find_pom(libraries, parent);
}

/* One that is still being read is found as NULL, so none can be its own parent. */
const Pom *pom_read(Libraries *libraries, const char *path, Error *error) {
    if (g_hash_table_lookup(libraries->poms, path)) return g_hash_table_lookup(libraries->poms, path);
    const Xml *root = xml_read(path, &libraries->arena, error);
    if (!root) return NULL;
    char *key = arena_strdup(&libraries->arena, path);
    if (!g_str_equal(root->name, "project") || !g_hash_table_insert(libraries->poms, key, NULL)) {
        error_set(error, _("%s describes no Maven project."), path);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    Pom *pom = ARENA_NEW(&libraries->arena, Pom, 1);
    *pom = (Pom){root, NULL, arena_strdup(&libraries->arena, folder)};
    pom->parent = find_parent(libraries, pom);
    g_hash_table_insert(libraries->poms, key, pom);
    return pom;
}

/* `seen` has the imported poms that have been searched. */
static const char *find_managed(Libraries *libraries, const Pom *pom, const Dependency *wanted,
                                GHashTable *seen) {
    if (!pom || !g_hash_table_add(seen, (void *)pom)) return NULL;
    for (int imports = 0; imports < 2; imports++) {
        for (const Pom *holder = pom; holder; holder = holder->parent) {
            for (const Xml *one = xml_first_in(holder->root, "dependencyManagement/dependencies"); one;
                 one = one->next) {
                if (imports ? !says(one, "scope", "import") : !says(one, "artifactId", wanted->artifact))
                    continue;
                const Dependency *managed = dependency_of(libraries, pom, one);
                if (managed && !imports && g_str_equal(managed->group, wanted->group))
                    return managed->version;
                const char *version =
                    managed && imports
                        ? find_managed(libraries, libraries_find_pom(libraries, managed), wanted, seen)
                        : NULL;
                if (version) return version;
            }
        }
    }
    return NULL;
}

const char *pom_managed_version(Libraries *libraries, const Pom *pom, const Dependency *dependency) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return find_managed(libraries, pom, dependency, seen);
}

static bool is_passed_on(const Xml *dependency) {
    return !says(dependency, "optional", "true") &&
           (says(dependency, "scope", NULL) || says(dependency, "scope", "compile") ||
            says(dependency, "scope", "runtime"));
}

void pom_add_dependencies(Libraries *libraries, const Pom *pom, const Dependency *user,
                          GPtrArray *dependencies) {
    for (const Pom *holder = pom; holder; holder = holder->parent) {
        for (const Xml *one = xml_first_in(holder->root, "dependencies"); one; one = one->next) {
            Dependency *dependency = !user || is_passed_on(one) ? dependency_of(libraries, pom, one) : NULL;
            const char *path = expand(libraries, pom, xml_text(one, "systemPath"));
            if (dependency && path) g_ptr_array_add(libraries->jars, (char *)path);
            if (!dependency || path) continue;
            if (!dependency->version) dependency->version = pom_managed_version(libraries, pom, dependency);
            dependency->needed_by = user;
            dependency->may_be_module = !user;
            g_ptr_array_add(dependencies, dependency);
        }
    }
}

/* ---- Projects ---- */

static void read_folders(Project *project, const Pom *pom, ProjectModule *module) {
    static const char *const roots[] = {"build/sourceDirectory", "build/testSourceDirectory"};
    static const char *const resources[] = {"build/resources", "build/testResources"};
    for (int i = 0; i < 2; i++) {
        const char *root = expand(project->libraries, pom, inherited(pom, roots[i]));
        if (root) module->roots[i]->pdata[0] = project_path(project, module->folder, root);
        for (const Xml *one = xml_first_in(pom->root, resources[i]); one; one = one->next) {
            const char *folder = expand(project->libraries, pom, xml_text(one, "directory"));
            if (folder) g_ptr_array_add(module->resources[i], project_path(project, module->folder, folder));
        }
    }
}

bool maven_read(Project *project, const char *folder, Error *error) {
    Libraries *libraries = project->libraries;
    ProjectModule *module = project_add_module(project, folder);
    if (!module) return true;
    char *path = project_path(project, folder, "pom.xml");
    g_ptr_array_add(project->files, path);
    const Pom *pom = pom_read(libraries, path, error);
    if (!pom) return false;
    if (libraries->platforms->len == 0) g_ptr_array_add(libraries->platforms, (void *)pom);
    if (xml_text(pom->root, "artifactId")) module->name = xml_text(pom->root, "artifactId");
    module->encoding = expand(libraries, pom, property(pom, "project.build.sourceEncoding"));
    read_folders(project, pom, module);
    pom_add_dependencies(libraries, pom, NULL, module->dependencies);
    for (const Xml *one = xml_first_in(pom->root, "modules"); one; one = one->next)
        if (!maven_read(project, project_path(project, folder, one->text), error)) return false;
    return true;
}
